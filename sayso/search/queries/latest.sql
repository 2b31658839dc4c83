-- The $3 latest of an operator's notes about themselves and, if $5, of the engagement's.
SELECT engagement_id, number, version FROM (
    (SELECT engagement_id, number, version, said_at FROM items
     WHERE engagement_id = $1 AND $5 AND state = 'committed' AND kind = 'note'
       AND recall_shows($4, true, secret, about_me, everywhere)
     ORDER BY said_at DESC LIMIT $3)
    UNION
    SELECT i.* FROM (VALUES (true), (false)) AS p (pinned),
    LATERAL (SELECT engagement_id, number, version, said_at FROM items
             WHERE operator = $2 AND pinned = p.pinned
               AND about_me AND state = 'committed' AND kind = 'note'
               AND recall_shows($4, engagement_id = $1, secret, about_me, everywhere)
             ORDER BY said_at DESC LIMIT $3) i
) AS notes
ORDER BY said_at DESC, number DESC
LIMIT $3
