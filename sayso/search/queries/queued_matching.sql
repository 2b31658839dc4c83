-- Of each shelf's newest $4 queued notes that match $2, the $5 that match most patterns of $3.
SELECT q.shelf, q.id
FROM unnest($1::bigint[]) AS s (shelf),
LATERAL (SELECT * FROM recall_queue WHERE shelf = s.shelf ORDER BY id DESC LIMIT $4) q,
LATERAL (SELECT content, state FROM items
         WHERE engagement_id = q.engagement_id AND number = q.number LIMIT 1) i
WHERE i.state = 'committed' AND i.content ~ $2
ORDER BY (SELECT count(*) FROM unnest($3::text[]) AS pattern WHERE i.content ~ pattern) DESC,
         q.id DESC
LIMIT $5
