-- SKIP LOCKED, not a cursor: a row can commit after one with a higher id.
WITH published AS (
    DELETE FROM outbox
    WHERE id = ANY(ARRAY(SELECT id FROM outbox WHERE id = ANY($1::bigint[]) FOR UPDATE SKIP LOCKED))
), left_behind AS (
    DELETE FROM outbox
    WHERE id = ANY(ARRAY(SELECT id FROM outbox
                         WHERE created_at NOT BETWEEN now() - $2::interval AND clock_timestamp()
                           AND id NOT IN (SELECT unnest($1::bigint[]))
                         ORDER BY id LIMIT $3 FOR UPDATE SKIP LOCKED))
    RETURNING id, stream, body
)
SELECT stream, body FROM left_behind ORDER BY id
