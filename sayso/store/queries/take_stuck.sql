-- Turns that were released, or decided, and have not been heard of for $1, less those that a
-- worker has in hand ($3, $4). Each time that one is lost at the same place, it waits longer.
-- A time in the future counts as long ago: the clock has stepped back since it was written.
WITH stuck AS (
    SELECT o.engagement_id, o.seq, o.seq <= e.applied AS decided, e.next_step, lost.times
    FROM open_turns o,
    LATERAL (SELECT applied, next_step, moved_at FROM engagements
             WHERE id = o.engagement_id LIMIT 1) e,
    LATERAL (SELECT CASE WHEN o.seq = e.applied + 1 THEN e.moved_at
                         WHEN o.seq <= e.applied THEN
                             (SELECT decided_at FROM steps
                              WHERE engagement_id = o.engagement_id AND seq = o.seq AND final)
                    END AS at LIMIT 1) moved,
    LATERAL (SELECT CASE WHEN moved.at BETWEEN o.swept_at AND clock_timestamp() THEN 0
                         ELSE o.sweeps END AS times) lost
    WHERE moved.at NOT BETWEEN now() - $1::interval AND clock_timestamp()
      AND o.swept_at NOT BETWEEN now() - $1::interval * least(greatest(lost.times, 1), 4)
                             AND clock_timestamp()
      AND (o.engagement_id, o.seq) NOT IN (SELECT * FROM unnest($3::bigint[], $4::bigint[]))
    LIMIT $2
    FOR UPDATE OF o SKIP LOCKED
)
UPDATE open_turns o
SET swept_at = now(), sweeps = s.times + 1
FROM stuck s
WHERE o.engagement_id = s.engagement_id AND o.seq = s.seq
RETURNING o.engagement_id, o.seq, o.sweeps, s.decided, s.next_step AS step
