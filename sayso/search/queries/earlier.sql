-- Texts that were once saved and no longer are, of the $2 notes most lately changed: those with
-- most patterns of $3, and those of the notes $4, whatever they say. The latest come first.
WITH once AS (
    SELECT DISTINCT ON (v.number, v.content)
           v.engagement_id, v.number, v.version, v.said_at, v.content, v.dates, i.seq,
           (SELECT created_at FROM versions
            WHERE engagement_id = $1 AND number = i.number AND version = i.version
              AND i.state <> 'committed') AS ended_at
    FROM (SELECT * FROM items WHERE engagement_id = $1 AND version > 2
          ORDER BY seq DESC LIMIT $2) i,
    LATERAL (SELECT engagement_id, number, version, said_at, content, dates FROM item_versions
             WHERE engagement_id = $1 AND number = i.number AND version < i.version
               AND state = 'committed' AND recall_shows($6, true, secret OR i.secret, false, false)
             ORDER BY version DESC LIMIT 50) v
    WHERE i.kind = 'note' AND i.state <> 'erased' AND v.content <> ''
      AND (i.state <> 'discarded' OR i.seq >= $7) -- A member sees none from before they joined.
      AND (i.state <> 'committed' OR v.content <> i.content)
    ORDER BY v.number, v.content, v.version DESC
)
SELECT engagement_id, number, version, said_at, content, dates, ended_at
FROM once, LATERAL (SELECT count(*) FROM unnest($3::text[]) AS p WHERE content ~ p) AS m (matches)
WHERE matches > 0 OR number = ANY ($4::integer[]) OR cardinality($3) = 0
ORDER BY matches DESC, seq DESC, version DESC
LIMIT $5
