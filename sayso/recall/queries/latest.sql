-- The $2 notes most lately saved, of each shelf's $3 highest numbers.
SELECT n.shelf, n.number, n.engagement_id
FROM unnest($1::bigint[]) AS s (shelf),
LATERAL (SELECT shelf, number, engagement_id, queued FROM recall_notes
         WHERE shelf = s.shelf ORDER BY number DESC LIMIT $3) n
ORDER BY n.queued DESC
LIMIT $2
