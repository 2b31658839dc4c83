-- Engagement $1's topics in order, each with how many saved notes it has.
-- With $2, for an agent: a secret is not counted.
SELECT topic AS name, count(*) FILTER (WHERE state = 'committed') AS notes
FROM items
WHERE engagement_id = $1 AND topic IS NOT NULL AND state IN ('held', 'committed')
  AND NOT (secret AND $2)
GROUP BY topic
ORDER BY min(place), topic
