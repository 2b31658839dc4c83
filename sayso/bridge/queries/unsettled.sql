-- Operator $1's pairs of saved notes of which the later may outdate the older.
SELECT e.id, e.name AS engagement, e.title, e.applied, later.item AS later, older.item AS older
FROM engagements e,
LATERAL (SELECT items AS item, outdates FROM items
         WHERE engagement_id = e.id AND outdates IS NOT NULL AND state = 'committed' AND NOT kept
         OFFSET 0) later,
LATERAL (SELECT items AS item FROM items
         WHERE engagement_id = e.id AND number = later.outdates AND state = 'committed'
         LIMIT 1) older
WHERE e.operator = $1
