-- Two branches, so that each uses its own partial index.
WITH covering AS (
    SELECT * FROM items
    WHERE engagement_id = (SELECT id FROM engagements WHERE operator = $1 AND name = $2)
      AND kind = 'grant' AND state = 'committed'
    UNION
    SELECT * FROM items
    WHERE operator = $1 AND scope = 'everywhere' AND state = 'committed'
)
SELECT e.name AS engagement, i.number AS display_number, i.kind, i.content, i.version,
       i.capability, i.scope, i.approval_mode, i.proposed_by, i.said_at
FROM covering i
JOIN engagements e ON e.id = i.engagement_id
ORDER BY e.name <> $2, e.name, i.number
