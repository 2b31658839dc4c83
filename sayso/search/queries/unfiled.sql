-- The newest $2 saved notes that have no topic.
SELECT recall_shelf(engagement_id, operator, about_me), number, engagement_id FROM items
WHERE engagement_id = $1 AND state = 'committed' AND kind = 'note' AND topic IS NULL
ORDER BY said_at DESC
LIMIT $2
