-- Working state that the record does not explain. People read `items`, so it must be true too.
WITH latest AS (
    SELECT v.*
    FROM (SELECT engagement_id, number, max(version) AS version FROM versions GROUP BY 1, 2) newest
    JOIN item_versions v USING (engagement_id, number, version)
)
SELECT engagement_id,
       format(CASE WHEN i.version IS NULL THEN 'item %s is missing from memory'
                   WHEN v.version IS NULL THEN 'item %s is in memory but not in the record'
                   ELSE 'item %s in memory is not its latest version' END, number)
FROM latest v
FULL JOIN items i USING (engagement_id, number)
WHERE {any_column_differs}
UNION ALL
SELECT r.engagement_id, format('words of turn %s were removed by no erasure', r.seq)
FROM redactions r
WHERE NOT EXISTS (SELECT FROM steps
                  WHERE engagement_id = r.cause_id AND seq = r.cause_seq AND step = r.cause_step
                    AND format > 1 AND result::text LIKE '%"type":"erased"%')
UNION ALL
SELECT e.id, 'its counts of items and briefs are not those of the record'
FROM engagements e,
LATERAL (SELECT coalesce(max(number), 0) AS last_number,
                count(*) FILTER (WHERE state = 'held' AND kind = 'note') AS held_notes
         FROM items WHERE engagement_id = e.id) i
WHERE (e.last_number, e.held_notes, e.last_brief)
      <> (i.last_number, i.held_notes,
          (SELECT coalesce(max(version), 0) FROM briefs WHERE engagement_id = e.id))
UNION ALL
SELECT DISTINCT engagement_id, 'it has clients or open turns, but is itself gone'
FROM (SELECT engagement_id FROM clients UNION ALL SELECT engagement_id FROM open_turns) left_behind
WHERE NOT EXISTS (SELECT FROM engagements WHERE id = engagement_id)
