-- The $4 nearest among each shelf's newest $3 passages.
SELECT p.shelf, p.number, p.engagement_id, p.part, -p.distance
FROM unnest($1::bigint[]) AS s (shelf),
LATERAL (SELECT shelf, number, engagement_id, part,
                embedding <#> (SELECT $2::real[]::halfvec) AS distance
         FROM recall_passages WHERE shelf = s.shelf ORDER BY number DESC LIMIT $3) p
WHERE distance IS NOT NULL
ORDER BY distance
LIMIT $4
