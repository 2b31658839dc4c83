SELECT e.*,
       least(e.admitted, $3::bigint,
             CASE WHEN $4::timestamptz IS NOT NULL THEN
                 (SELECT coalesce(max(seq), 0) FROM turns
                  WHERE engagement_id = e.id AND received_at <= $4)
             END) AS last_seq
FROM engagements e
WHERE ($1::text IS NULL OR e.operator = $1) AND ($2::text IS NULL OR e.id = engagement_named(e.operator, $2))
ORDER BY e.id
