-- The $5 nearest parts among the notes numbered up to $3, and those about the operator. If $6 names
-- a large shelf, its last $4 are compared too, and as many come from its graph. The last two
-- conditions there are those of the index recall_notes_near.
WITH asked AS MATERIALIZED (SELECT $2::real[]::halfvec AS vector)
(SELECT n.*
 FROM unnest($1::bigint[]) AS s (shelf),
 LATERAL (
     (SELECT shelf, number, engagement_id, part, embedding <#> (TABLE asked) AS distance
      FROM recall_passages WHERE shelf = s.shelf
        AND number <= CASE WHEN s.shelf < 0 THEN 2147483647 ELSE $3 END
      ORDER BY number DESC LIMIT 4 * $3)
     UNION ALL
     (SELECT shelf, number, engagement_id, part, embedding <#> (TABLE asked)
      FROM recall_passages WHERE shelf = $6 AND shelf = s.shelf ORDER BY number DESC LIMIT $4)
 ) n
 ORDER BY distance LIMIT $5)
UNION ALL
(SELECT shelf, number, engagement_id, part, embedding <#> (TABLE asked) FROM recall_passages
 WHERE $6::bigint IS NOT NULL AND shelf = $6 AND number > 2000 AND shelf > 0
 ORDER BY embedding <#> (TABLE asked) LIMIT $5)
