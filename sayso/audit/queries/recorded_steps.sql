-- The next steps of each engagement, with all that the record and the streams have on them.
SELECT s AS step,
       (SELECT t FROM turns t WHERE engagement_id = s.engagement_id AND seq = s.seq) AS turn,
       ARRAY(SELECT v FROM versions v
             WHERE cause_id = s.engagement_id AND seq = s.seq AND step = s.step) AS versions,
       ARRAY(SELECT b FROM briefs b
             WHERE engagement_id = s.engagement_id AND seq = s.seq AND step = s.step) AS briefs,
       (SELECT body FROM replies WHERE engagement_id = s.engagement_id AND seq = s.seq AND s.final)
           AS reply,
       (SELECT true FROM open_turns WHERE engagement_id = s.engagement_id AND seq = s.seq) AS open,
       ARRAY(SELECT DISTINCT body FROM step_entries
             WHERE engagement_id = s.engagement_id AND seq = s.seq AND step = s.step)
           AS step_entries,
       sent.bodies AS turn_entries, sent.in_time
FROM unnest($1::bigint[], $2::text[], $3::text[], $4::bigint[], $5::integer[], $6::bigint[])
     AS lane (id, operator, name, seq, step, last_seq),
LATERAL (SELECT * FROM steps
         WHERE engagement_id = lane.id AND (seq, step) > (lane.seq, lane.step)
           AND seq <= lane.last_seq
         ORDER BY seq, step LIMIT $7) s,
LATERAL (SELECT array_agg(DISTINCT body) AS bodies, bool_or(sent_at <= t.received_at) AS in_time
         FROM turns t,
         LATERAL (SELECT * FROM turn_entries
                  WHERE turn_id = t.turn_id AND engagement = lane.name AND operator = lane.operator
                  OFFSET 0) entry
         WHERE t.engagement_id = s.engagement_id AND t.seq = s.seq AND s.step = 0) sent
ORDER BY s.engagement_id, s.seq, s.step
