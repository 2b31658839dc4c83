-- Stores the replies whose result the record has, and gives the words that they refer to.
WITH stored AS (
    INSERT INTO replies
    SELECT r.id, r.seq, r.body, r.seal, r.format, r.wording
    FROM unnest($2::bigint[], $3::bigint[], $4::json[], $5::bytea[], $6::smallint[], $7::bigint[],
                $8::bytea[]) AS r (id, seq, body, seal, format, wording, link)
    WHERE r.link = (SELECT hash FROM steps WHERE engagement_id = r.id AND seq = r.seq AND final)
    ORDER BY r.id, r.seq
    ON CONFLICT DO NOTHING
    RETURNING engagement_id, seq, seal
), closed AS (
    DELETE FROM open_turns o USING stored s WHERE o.engagement_id = s.engagement_id AND o.seq = s.seq
)
-- If this commit is lost, the turn is still open, and the sweeper has it worded again.
SELECT ARRAY(SELECT seal FROM stored), ARRAY({words}), set_config('synchronous_commit', 'off', true)
