-- As candidates.sql, in the order given and without the words. $7 leaves out what has lapsed.
SELECT i.engagement_id, i.number, i.version
FROM unnest($1::bigint[], $2::integer[], $3::bigint[])
    WITH ORDINALITY AS g (shelf, number, engagement_id, rank),
LATERAL (SELECT * FROM items WHERE engagement_id = g.engagement_id AND number = g.number LIMIT 1) i
WHERE i.state = 'committed' AND i.kind = 'note' AND i.operator = $5
  AND recall_shows($6, i.engagement_id = $4, i.secret, i.about_me, i.everywhere)
  AND (i.until < $7) IS NOT TRUE
ORDER BY rank
