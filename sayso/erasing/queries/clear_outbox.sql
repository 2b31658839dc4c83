-- The steps that have run: nothing else in the outbox has words.
DELETE FROM outbox o USING engagements e
WHERE e.operator = $1 AND o.stream LIKE 'intents.%'
  AND e.id = (o.body::json ->> 'engagement_id')::bigint
  AND (o.body::json ->> 'seq')::bigint <= CASE WHEN e.id = $2 THEN $3::bigint ELSE e.applied END
