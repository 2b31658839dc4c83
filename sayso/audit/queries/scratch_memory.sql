SELECT e.operator, e.name AS engagement, i.number AS display_number, i.version, i.kind, i.state,
       i.content, i.said_at
FROM engagements e,
LATERAL (SELECT * FROM items WHERE engagement_id = e.id ORDER BY number) i
ORDER BY e.id, i.number
