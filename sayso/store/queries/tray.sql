(SELECT * FROM items WHERE engagement_id = $1 AND state = 'held' AND kind = 'note'
 ORDER BY number LIMIT $2)
UNION ALL
SELECT * FROM items WHERE engagement_id = $1 AND state = 'held' AND kind = 'grant'
ORDER BY number
LIMIT $2
