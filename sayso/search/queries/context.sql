-- Up to $3 notes of each kind, in the order in which a context takes them. None is over $4 long.
SELECT DISTINCT ON (rank, said_at, number, engagement_id) rank, number, content, dates, engagement_id,
       (SELECT name FROM engagements WHERE id = engagement_id) AS engagement
FROM (
    (SELECT 0 AS rank, * FROM items WHERE engagement_id = $1 AND pinned AND state = 'committed'
     ORDER BY number DESC LIMIT $3)
    UNION ALL
    SELECT p.rank, i.* FROM (VALUES (0, true), (1, false)) AS p (rank, pinned),
    LATERAL (SELECT * FROM items
             WHERE operator = $2 AND pinned = p.pinned
               AND about_me AND state = 'committed' AND kind = 'note'
             ORDER BY said_at DESC LIMIT $3) i
    UNION ALL
    (SELECT 2, * FROM items WHERE engagement_id = $1 AND state = 'committed' AND kind = 'note'
     ORDER BY seq DESC, number DESC LIMIT $3)
) AS notes
WHERE NOT secret AND length(content) <= $4
ORDER BY rank, said_at DESC, number DESC, engagement_id
