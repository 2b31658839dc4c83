-- The index only proposes. What is current, and whose it is, is decided here by `items`.
SELECT i.engagement_id, i.number, i.version, i.said_at, i.content,
       ARRAY(SELECT term FROM unnest(n.terms) AS term
             WHERE term = ANY ($6::text[]) OR starts_with(term, '@')) AS terms
FROM unnest($1::bigint[], $2::integer[], $3::bigint[]) AS g (shelf, number, engagement_id),
LATERAL (SELECT version, terms FROM recall_notes
         WHERE shelf = g.shelf AND number = g.number AND engagement_id = g.engagement_id LIMIT 1) n,
LATERAL (SELECT * FROM items WHERE engagement_id = g.engagement_id AND number = g.number LIMIT 1) i
WHERE i.version = n.version AND i.state = 'committed' AND i.kind = 'note'
  AND i.operator = $5 AND (i.engagement_id = $4 OR i.about_me)
