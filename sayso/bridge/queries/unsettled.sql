-- The pairs of saved notes that operator $1 may settle: the later may outdate the older.
SELECT e.id, s.name AS engagement, s.title, e.applied, later.item AS later, older.item AS older
FROM seats s JOIN engagements e ON e.id = s.engagement_id,
LATERAL (SELECT items AS item, outdates FROM items
         WHERE engagement_id = e.id AND outdates IS NOT NULL AND state = 'committed' AND NOT kept
         OFFSET 0) later,
LATERAL (SELECT items AS item FROM items
         WHERE engagement_id = e.id AND number = later.outdates AND state = 'committed'
         LIMIT 1) older
WHERE s.operator = $1 AND s.role IN ('owner', 'editor')
