SELECT w.operator, w.name, (SELECT max(seq) FROM replies WHERE engagement_id = e.id) AS seq
FROM unnest($1::text[], $2::text[]) AS w (operator, name),
LATERAL (SELECT id FROM engagements WHERE operator = w.operator AND name = w.name LIMIT 1) e
