-- Each engagement's view of the index, with its newest $4 drafts, cut to $5 characters.
-- $2 names the operator of one that has had no turn yet. Without $3, the reader is whoever spoke
-- the turn that is running.
SELECT g.id AS engagement_id, o.operator, personal, f.trigrams, f.vectors,
       coalesce($3, (SELECT CASE WHEN narrow THEN 'narrow' WHEN actor_kind = 'agent' THEN 'agent' END
                     FROM turns WHERE engagement_id = g.id AND seq = e.applied + 1),
                'owner') AS reader,
       coalesce((SELECT time_zone FROM operators WHERE name = o.operator), 'UTC') AS time_zone,
       bool_or(s.queued IS NOT NULL) AS behind,
       bool_or(s.unembedded IS NOT NULL) AS unembedded,
       coalesce(max(s.size) FILTER (WHERE s.shelf = g.id), 0) AS size,
       bool_and(s.size IS NULL AND s.queued IS NULL) AS empty,
       ARRAY(SELECT (number, version, left(content, $5)) FROM items
             WHERE engagement_id = g.id AND state = 'held' AND kind = 'note' AND NOT retracts
               AND NOT secret
             ORDER BY number DESC LIMIT $4) AS drafts
FROM (SELECT DISTINCT unnest($1::bigint[])) AS g (id)
LEFT JOIN LATERAL (SELECT operator, applied FROM engagements WHERE id = g.id LIMIT 1) e ON true,
coalesce(e.operator, $2, '') AS o (operator),
recall_shelf(g.id, o.operator, true) AS personal, recall_features f,
LATERAL (
    SELECT shelf,
           (SELECT max(id) FROM recall_queue WHERE shelf = v.shelf) AS queued,
           (SELECT max(queued) FROM recall_notes
            WHERE shelf = v.shelf AND change IS NULL) AS unembedded,
           (SELECT max(number) FROM recall_notes WHERE shelf = v.shelf) AS size
    FROM (VALUES (g.id), (personal)) AS v (shelf) OFFSET 0
) s
GROUP BY g.id, e.applied, o.operator, personal, f.trigrams, f.vectors
