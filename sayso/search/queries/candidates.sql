-- The index only proposes. What is current, and who may see it, is decided here by `items`.
SELECT i.engagement_id, i.number, i.version, i.said_at, i.content, i.topic, i.until, n.change,
       i.outdates IS NOT NULL AND (i.kept OR 'committed' <> (
           SELECT state FROM items WHERE engagement_id = i.engagement_id AND number = i.outdates
       )) AS settled, {vector} AS vector,
       ARRAY(SELECT term FROM unnest(n.terms) AS term
             WHERE term = ANY ($7::text[]) OR starts_with(term, '@')) AS terms
FROM unnest($1::bigint[], $2::integer[], $3::bigint[]) AS g (shelf, number, engagement_id),
LATERAL (SELECT version, terms, change FROM recall_notes
         WHERE shelf = g.shelf AND number = g.number AND engagement_id = g.engagement_id LIMIT 1) n,
LATERAL (SELECT * FROM items WHERE engagement_id = g.engagement_id AND number = g.number LIMIT 1) i
WHERE i.version = n.version AND i.state = 'committed' AND i.kind = 'note' AND i.operator = $5
  AND recall_shows($6, i.engagement_id = $4, i.secret, i.about_me, i.everywhere)
