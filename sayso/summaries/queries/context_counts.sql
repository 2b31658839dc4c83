-- How many notes hold on the day $3, by topic, less the numbers $4. The largest topics first.
SELECT topic, count(*) AS notes
FROM (SELECT CASE WHEN NOT secret THEN topic END AS topic, until FROM items
      WHERE engagement_id = $1 AND state = 'committed' AND kind = 'note'
        AND number <> ALL($4::integer[])
      UNION ALL
      SELECT NULL, until FROM items
      WHERE operator = $2 AND about_me AND state = 'committed' AND kind = 'note'
        AND everywhere AND engagement_id <> $1) notes
WHERE coalesce(until >= $3, true)
GROUP BY topic
ORDER BY notes DESC
