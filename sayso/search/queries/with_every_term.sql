-- $5 notes that also have all the terms $3, among the newest $4 with the term $2.
SELECT p.shelf, p.number, p.engagement_id
FROM unnest($1::bigint[]) AS s (shelf),
LATERAL (SELECT shelf, number, engagement_id FROM recall_postings
         WHERE shelf = s.shelf AND term = $2 ORDER BY number DESC LIMIT $4) p
WHERE NOT EXISTS (
    SELECT FROM unnest($3::text[]) AS other (term)
    WHERE (SELECT true FROM recall_postings
           WHERE shelf = p.shelf AND term = other.term
             AND number = p.number AND engagement_id = p.engagement_id) IS NULL)
LIMIT $5
