SELECT g.term AS given, alike.term
FROM unnest($2::text[]) AS g (term), unnest($1::bigint[]) AS s (shelf),
LATERAL (
    SELECT term FROM recall_terms WHERE shelf = s.shelf AND term % g.term
    ORDER BY similarity(term, g.term) DESC, term LIMIT 5
) AS alike
