SELECT t.term
FROM unnest($1::bigint[]) AS s (shelf),
LATERAL (SELECT term FROM recall_terms
         WHERE shelf = s.shelf AND term > $2 AND term < $2 || '~' ORDER BY term LIMIT 1) t
LIMIT 1
