-- `outdated`: a saved note has been added, changed or ended since.
SELECT b.version, b.content, b.notes, b.actor_kind, b.created_at, t.time_zone, s.format,
       (SELECT coalesce(title, name) FROM engagements WHERE id = $1) AS title,
       EXISTS (SELECT FROM versions v
               WHERE cause_id = $1 AND (seq, step) > (b.seq, b.step) AND kind = 'note'
                 AND EXISTS (SELECT FROM versions
                             WHERE engagement_id = $1 AND number = v.number
                               AND version IN (v.version, v.version - 1) AND state = 'committed')
       ) AS outdated
FROM briefs b JOIN turns t USING (engagement_id, seq) JOIN steps s USING (engagement_id, seq, step)
WHERE b.engagement_id = $1 AND b.version = $2
