SELECT *, count(*) OVER () AS total,
       (SELECT hash FROM steps WHERE engagement_id = u.id AND seq = u.applied AND final) AS link
FROM ({unsettled}) u
ORDER BY (later).said_at, id, (later).number
LIMIT $2
