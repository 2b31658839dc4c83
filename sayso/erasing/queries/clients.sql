-- The clients that have words in view, and that view as its step recorded it (not in format 1).
SELECT c.engagement_id, c.client, c.focus,
       (SELECT focus FROM steps
        WHERE engagement_id = e.id AND seq = (c.focus ->> 'seq')::bigint AND final) AS recorded
FROM engagements e, LATERAL (SELECT * FROM clients WHERE engagement_id = e.id OFFSET 0) c
WHERE e.operator = $1
  AND coalesce(c.focus ->> 'question', c.focus ->> 'more', c.focus ->> 'unheld') IS NOT NULL
