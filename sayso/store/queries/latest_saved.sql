SELECT * FROM items
WHERE engagement_id = $1 AND state = 'committed' AND kind = 'note'
ORDER BY seq DESC, number DESC
LIMIT $2
