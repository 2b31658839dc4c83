WITH stored AS (
    INSERT INTO replies
    SELECT r.id, r.seq, r.body, r.seal
    FROM unnest($1::bigint[], $2::bigint[], $3::json[], $4::bytea[], $5::bytea[])
         AS r (id, seq, body, seal, link)
    WHERE r.link = (SELECT hash FROM steps WHERE engagement_id = r.id AND seq = r.seq AND final)
    ORDER BY r.id, r.seq
    ON CONFLICT DO NOTHING
    RETURNING engagement_id, seq, seal
), closed AS (
    DELETE FROM open_turns o USING stored s WHERE o.engagement_id = s.engagement_id AND o.seq = s.seq
)
SELECT seal FROM stored
