SELECT * FROM items
WHERE engagement_id = $1 AND topic = $2 AND state IN ('held', 'committed')
ORDER BY place, number
LIMIT $3
