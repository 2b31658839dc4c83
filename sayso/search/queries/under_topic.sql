-- The notes of topic $2 that have not lapsed by the day $4, in their order.
SELECT engagement_id, number, version FROM items
WHERE engagement_id = $1 AND topic = $2 AND state IN ('held', 'committed') AND state = 'committed'
  AND recall_shows($3, true, secret, about_me, everywhere) AND (until < $4) IS NOT TRUE
ORDER BY place, number
LIMIT $5
