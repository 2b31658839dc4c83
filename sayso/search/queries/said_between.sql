-- The latest $4 notes said in a period, each with how many there are in all.
WITH said AS (
    SELECT engagement_id, number, version, said_at FROM items
    WHERE engagement_id = $1 AND state = 'committed' AND kind = 'note'
      AND said_at >= $2 AND said_at < $3 AND recall_shows($5, true, secret, false, false)
)
SELECT engagement_id, number, version, count(*) OVER () AS total FROM said
ORDER BY said_at DESC, number DESC
LIMIT $4
