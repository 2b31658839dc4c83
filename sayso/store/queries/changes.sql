-- The versions written from $2 to $3 that saved a note, reworded a saved one, or ended one.
-- A member who joined at seq $6 gets none of a draft that was discarded by then.
SELECT v.number, v.version, v.created_at, v.state = before.state AS reworded,
       count(*) OVER () AS total
FROM versions v,
LATERAL (SELECT state, content FROM item_versions
         WHERE engagement_id = $1 AND number = v.number AND version = v.version - 1 LIMIT 1) before
WHERE v.cause_id = $1 AND v.kind = 'note' AND v.version > 1 AND v.created_at BETWEEN $2 AND $3
  AND before.content <> '' AND 'committed' IN (v.state, before.state)
  AND (v.state <> before.state OR v.content <> before.content)
  AND ($6::bigint = 0 OR NOT EXISTS (
      SELECT FROM items
      WHERE engagement_id = $1 AND number = v.number AND state = 'discarded' AND seq < $6))
ORDER BY before.state <> 'committed', v.seq DESC, v.step DESC, v.number
OFFSET $4 LIMIT $5
