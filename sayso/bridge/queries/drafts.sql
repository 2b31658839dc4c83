SELECT i.*, s.name AS engagement, s.title, s.role, e.applied,
       (SELECT hash FROM steps WHERE engagement_id = e.id AND seq = e.applied AND final) AS link
FROM unnest($1::bigint[], $2::integer[]) AS w (id, number)
JOIN items i ON i.engagement_id = w.id AND i.number = w.number AND i.state = 'held'
JOIN engagements e ON e.id = w.id
JOIN seats s ON s.engagement_id = w.id AND s.operator = $3
