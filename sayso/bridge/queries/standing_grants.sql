-- Two branches, so that each uses its own partial index.
WITH covering AS (
    SELECT * FROM items WHERE engagement_id = $2 AND kind = 'grant' AND state = 'committed'
    UNION
    SELECT * FROM items WHERE operator = $1 AND scope = 'everywhere' AND state = 'committed'
)
SELECT i.*, e.name AS engagement
FROM covering i
JOIN engagements e ON e.id = i.engagement_id
ORDER BY e.id <> $2, e.name, i.number
