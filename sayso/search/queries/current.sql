-- As candidates.sql, in the order given and without the words.
SELECT i.engagement_id, i.number, i.version
FROM unnest($1::bigint[], $2::integer[], $3::bigint[])
    WITH ORDINALITY AS g (shelf, number, engagement_id, place),
LATERAL (SELECT * FROM items WHERE engagement_id = g.engagement_id AND number = g.number LIMIT 1) i
WHERE i.state = 'committed' AND i.kind = 'note'
  AND i.operator = $5 AND (i.engagement_id = $4 OR i.about_me)
ORDER BY place
