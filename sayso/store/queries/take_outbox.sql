-- SKIP LOCKED, not a cursor: a row can commit after one with a higher id.
-- Losing this deletion in a crash only publishes the rows again, so it need not wait for the disk.
WITH taken AS (
    DELETE FROM outbox
    WHERE id = ANY(ARRAY(SELECT id FROM outbox ORDER BY id LIMIT $1 FOR UPDATE SKIP LOCKED))
    RETURNING id, stream, body
)
SELECT stream, body FROM taken
WHERE (SELECT set_config('synchronous_commit', 'off', true)) IS NOT NULL
ORDER BY id
