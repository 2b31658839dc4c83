SELECT s.final, (e.operator, e.name, t.turn_id, t.time_zone, t.member) AS who,
       ARRAY(SELECT result FROM steps
             WHERE engagement_id = wanted.id AND seq = wanted.seq AND NOT final
             ORDER BY step) AS earlier
FROM unnest($1::bigint[], $2::bigint[]) AS wanted (id, seq),
LATERAL (SELECT steps AS final FROM steps
         WHERE engagement_id = wanted.id AND seq = wanted.seq AND final LIMIT 1) s,
LATERAL (SELECT turn_id, time_zone, member FROM turns
         WHERE engagement_id = wanted.id AND seq = wanted.seq LIMIT 1) t,
LATERAL (SELECT operator, name FROM engagements WHERE id = wanted.id LIMIT 1) e
