SELECT q.shelf, q.id
FROM unnest($1::bigint[]) AS s (shelf),
LATERAL (SELECT shelf, id FROM recall_queue WHERE shelf = s.shelf ORDER BY id DESC LIMIT $2) q
ORDER BY q.id DESC
