WITH locked AS MATERIALIZED (
    SELECT * FROM items
    WHERE operator = ANY($1::text[]) AND scope = 'everywhere' AND state IN ('held', 'committed')
    ORDER BY operator, engagement_id, number
    FOR NO KEY UPDATE
)
SELECT i.*, (SELECT name FROM engagements WHERE id = i.engagement_id) AS engagement FROM locked i
