DELETE FROM recall_terms WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM recall_terms WHERE shelf = g.shelf AND term = g.term)
    FROM unnest($1::bigint[], $2::text[]) AS g (shelf, term)
    WHERE (SELECT number FROM recall_postings
           WHERE shelf = g.shelf AND term = g.term LIMIT 1) IS NULL))
