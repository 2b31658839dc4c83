-- The $5 notes with the greatest weight of terms, among the newest $4 of each term.
SELECT p.shelf, p.number, p.engagement_id
FROM unnest($2::text[], $3::float8[]) AS g (term, weight), unnest($1::bigint[]) AS s (shelf),
LATERAL (SELECT shelf, number, engagement_id FROM recall_postings
         WHERE shelf = s.shelf AND term = g.term ORDER BY number DESC LIMIT $4) p
GROUP BY p.shelf, p.number, p.engagement_id
ORDER BY sum(g.weight) DESC, p.number DESC
LIMIT $5
