SELECT e.operator, e.name AS engagement, t.*
FROM (SELECT * FROM turns WHERE turn_id = $3::text
      UNION ALL
      SELECT t.* FROM engagements e JOIN turns t ON t.engagement_id = e.id AND t.seq = $4::bigint) t
JOIN engagements e ON e.id = t.engagement_id
WHERE ($1::text IS NULL OR e.operator = $1) AND ($2::text IS NULL OR e.name = $2)
ORDER BY e.id
LIMIT $5
