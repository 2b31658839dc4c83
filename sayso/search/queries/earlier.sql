-- Texts that were once saved and no longer are, of the $2 notes most lately changed: those with
-- most patterns of $3, and those of the notes $4, whatever they say. The latest come first.
WITH once AS (
    SELECT DISTINCT ON (v.number, v.content)
           v.engagement_id, v.number, v.version, v.said_at, v.content, i.seq
    FROM (SELECT * FROM items WHERE engagement_id = $1 AND version > 2
          ORDER BY seq DESC LIMIT $2) i,
    LATERAL (SELECT engagement_id, number, version, said_at, content FROM item_versions
             WHERE engagement_id = $1 AND number = i.number AND version < i.version
               AND state = 'committed'
             ORDER BY version DESC LIMIT 50) v
    WHERE i.kind = 'note' AND i.state <> 'erased' AND v.content <> ''
      AND (i.state <> 'committed' OR v.content <> i.content)
    ORDER BY v.number, v.content, v.version DESC
)
SELECT engagement_id, number, version, said_at, content
FROM once, LATERAL (SELECT count(*) FROM unnest($3::text[]) AS p WHERE content ~ p) AS m (matches)
WHERE matches > 0 OR number = ANY ($4::integer[]) OR cardinality($3) = 0
ORDER BY matches DESC, seq DESC, version DESC
LIMIT $5
