-- $2 names the operator of an engagement that has had no turn yet.
SELECT $1::bigint AS engagement_id, e.operator, personal, f.trigrams, f.vectors,
       coalesce((SELECT time_zone FROM operators WHERE name = e.operator), 'UTC') AS time_zone,
       EXISTS (SELECT FROM recall_queue WHERE shelf IN ($1, personal)) AS behind,
       coalesce((SELECT max(number) FROM recall_notes WHERE shelf = $1), 0) AS size
FROM coalesce((SELECT operator FROM engagements WHERE id = $1), $2, '') AS e (operator),
     recall_shelf($1, e.operator, true) AS personal, recall_features f
