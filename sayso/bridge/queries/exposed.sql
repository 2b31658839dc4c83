-- What a new member of engagement $1 could read.
SELECT count(*) FILTER (WHERE state = 'committed') AS saved,
       count(*) FILTER (WHERE state = 'held') AS held,
       count(*) FILTER (WHERE state = 'retracted') AS retracted,
       count(*) FILTER (WHERE secret) AS secret,
       count(*) FILTER (WHERE about_me) AS about_me
FROM items
WHERE engagement_id = $1 AND kind = 'note' AND state IN ('held', 'committed', 'retracted')
