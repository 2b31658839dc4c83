-- Notes that have a term in one of the ranges, by term: for days, the earliest first.
SELECT p.shelf, p.number, p.engagement_id
FROM unnest($2::text[], $3::text[]) AS g (first, last), unnest($1::bigint[]) AS s (shelf),
LATERAL (SELECT * FROM recall_postings
         WHERE shelf = s.shelf AND term BETWEEN g.first AND g.last ORDER BY term LIMIT $4) p
ORDER BY p.term, p.number
