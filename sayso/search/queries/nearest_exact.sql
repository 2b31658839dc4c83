-- The $5 nearest among each shelf's first $3 and last $4 notes.
SELECT n.shelf, n.number, n.engagement_id
FROM unnest($1::bigint[]) AS s (shelf),
LATERAL (
    (SELECT shelf, number, engagement_id, embedding <#> (SELECT $2::real[]::halfvec) AS distance
     FROM recall_notes WHERE shelf = s.shelf ORDER BY number LIMIT $3)
    UNION ALL
    (SELECT shelf, number, engagement_id, embedding <#> (SELECT $2::real[]::halfvec)
     FROM recall_notes WHERE shelf = s.shelf ORDER BY number DESC LIMIT $4)
) n
WHERE distance IS NOT NULL
ORDER BY distance
LIMIT $5
