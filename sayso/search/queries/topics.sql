-- The names of an engagement's first 200 topics. It steps from one name to the next in the index.
WITH RECURSIVE names (topic) AS (
    SELECT min(topic) FROM items
    WHERE engagement_id = $1 AND topic IS NOT NULL AND state IN ('held', 'committed')
    UNION ALL
    SELECT (SELECT min(topic) FROM items
            WHERE engagement_id = $1 AND topic > names.topic AND state IN ('held', 'committed'))
    FROM names WHERE topic IS NOT NULL
)
SELECT topic FROM names WHERE topic IS NOT NULL LIMIT 200
