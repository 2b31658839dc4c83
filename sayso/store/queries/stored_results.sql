SELECT s.*, e.operator, e.name,
       (SELECT turn_id FROM turns WHERE engagement_id = s.engagement_id AND seq = s.seq) AS turn_id,
       ARRAY(SELECT result FROM steps
             WHERE engagement_id = s.engagement_id AND seq = s.seq AND NOT final
             ORDER BY step) AS earlier
FROM unnest($1::bigint[], $2::bigint[]) AS wanted (id, seq),
LATERAL (SELECT * FROM steps WHERE engagement_id = wanted.id AND seq = wanted.seq AND final
         LIMIT 1) s,
LATERAL (SELECT operator, name FROM engagements WHERE id = wanted.id LIMIT 1) e
