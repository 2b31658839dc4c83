-- The matcher never sees an import or a query.
SELECT e.operator, e.name AS engagement, t.seq, t.turn_id, t.text,
       (SELECT body ->> 'outcome' FROM replies WHERE engagement_id = e.id AND seq = t.seq) AS outcome
FROM engagements e JOIN turns t ON t.engagement_id = e.id
WHERE ($1::text IS NULL OR e.operator = $1) AND ($2::text IS NULL OR e.name = $2)
  AND t.form IN ('speech', 'note')
ORDER BY t.engagement_id, t.seq
