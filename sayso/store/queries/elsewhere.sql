SELECT i.*, (SELECT name FROM engagements WHERE id = i.engagement_id) AS name
FROM items i
WHERE operator = $1 AND about_me AND state = 'committed' AND kind = 'note' AND engagement_id <> $2
  AND ($3::text[] IS NULL OR content ~ ALL($3))
ORDER BY said_at DESC
LIMIT $4
