SELECT *, (SELECT name FROM engagements WHERE id = $1) AS engagement FROM items
WHERE engagement_id = $1 AND outdates = ANY($2::integer[]) AND state = 'committed' AND NOT kept
