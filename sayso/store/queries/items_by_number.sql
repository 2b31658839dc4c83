SELECT i.*, (SELECT name FROM engagements WHERE id = i.engagement_id) AS engagement
FROM unnest($1::bigint[], $2::integer[]) AS wanted (id, number),
LATERAL (SELECT * FROM items WHERE engagement_id = wanted.id AND number = wanted.number LIMIT 1) i
