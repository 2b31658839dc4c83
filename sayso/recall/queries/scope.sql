SELECT e.id AS engagement_id, e.operator, personal, f.trigrams, f.vectors,
       EXISTS (SELECT FROM recall_queue WHERE shelf IN (e.id, personal)) AS behind,
       coalesce((SELECT max(number) FROM recall_notes WHERE shelf = e.id), 0) AS size
FROM engagements e, recall_shelf(e.id, e.operator, true) AS personal, recall_features f
WHERE e.id = $1
