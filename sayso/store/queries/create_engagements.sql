INSERT INTO engagements (operator, name)
SELECT * FROM unnest($1::text[], $2::text[]) ORDER BY 1, 2
ON CONFLICT DO NOTHING
RETURNING operator, name, id
