SELECT e.name, e.admitted AS turns, e.moved_at AS active_at,
       e.held_notes + (
           SELECT count(*) FROM items i
           WHERE i.engagement_id = e.id AND i.kind = 'grant' AND i.state = 'held'
       ) AS held
FROM engagements e
WHERE e.operator = $1
ORDER BY e.moved_at DESC, e.name
