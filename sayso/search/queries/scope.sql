-- Each engagement's view of the index, with its newest $4 drafts, cut to $5 characters.
-- $2 names the operator of one that has had no turn yet. $3 and $6 say who reads, and whether that
-- is a member. Without them, it is whoever spoke the turn that is running.
SELECT g.id AS engagement_id, o.operator, personal, f.trigrams, f.vectors,
       coalesce($3, CASE WHEN t.narrow THEN 'narrow' WHEN t.actor_kind = 'agent' THEN 'agent' END,
                'owner') AS reader,
       $6 OR t.member IS NOT NULL AS member,
       coalesce((SELECT joined FROM members WHERE engagement_id = g.id AND operator = t.member),
                0) AS joined,
       coalesce(t.time_zone, (SELECT time_zone FROM operators WHERE name = o.operator),
                'UTC') AS time_zone,
       s.*,
       ARRAY(SELECT (number, version, left(content, $5)) FROM items
             WHERE engagement_id = g.id AND state = 'held' AND kind = 'note' AND NOT retracts
               AND NOT secret
             ORDER BY number DESC LIMIT $4) AS drafts
FROM (SELECT DISTINCT unnest($1::bigint[])) AS g (id)
LEFT JOIN LATERAL (SELECT operator, applied FROM engagements WHERE id = g.id LIMIT 1) e ON true
LEFT JOIN LATERAL (SELECT narrow, actor_kind, member, time_zone FROM turns
                   WHERE $3::text IS NULL AND engagement_id = g.id AND seq = e.applied + 1
                   LIMIT 1) t ON true,
coalesce(e.operator, $2, '') AS o (operator),
recall_shelf(g.id, o.operator, true) AS personal, recall_features f,
LATERAL (
    SELECT count(queued) > 0 AS behind, count(unembedded) > 0 AS unembedded,
           count(queued) + count(last) = 0 AS empty,
           coalesce(max(last) FILTER (WHERE shelf = g.id), 0) AS size
    FROM (SELECT shelf,
                 (SELECT max(id) FROM recall_queue WHERE shelf = v.shelf) AS queued,
                 (SELECT max(n.queued) FROM recall_notes n
                  WHERE shelf = v.shelf AND change IS NULL) AS unembedded,
                 (SELECT max(number) FROM recall_notes WHERE shelf = v.shelf) AS last
          FROM (VALUES (g.id), (personal)) AS v (shelf) OFFSET 0) AS shelves
) s
