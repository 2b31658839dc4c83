-- The gate. Engagements are locked in order of id, and one that another worker has moved on
-- in the meantime drops out, because the lock checks the condition again.
WITH locked AS MATERIALIZED (
    SELECT e.*
    FROM (SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::integer[]) AS w (id, seq, step)
          ORDER BY id) wanted,
    LATERAL (SELECT * FROM engagements
             WHERE id = wanted.id AND applied = wanted.seq - 1 AND next_step = wanted.step
               AND admitted >= wanted.seq
             FOR NO KEY UPDATE) e
)
SELECT t.engagement_id, t.seq, t.turn_id, t.actor_kind, t.actor_name, t.client, t.seen_seq,
       t.form, CASE WHEN t.form = 'import' THEN '' ELSE t.text END AS text, t.salt, t.digest,
       t.received_at, t.time_zone, t.source, t.narrow, t.member,
       CASE WHEN t.member IS NOT NULL THEN
           (SELECT (role, joined) FROM members WHERE engagement_id = e.id AND operator = t.member)
       END AS seat,
       e.operator, e.name, e.admitted, e.next_step AS step, e.last_number, e.held_notes,
       e.last_brief, e.head,
       clock_timestamp() AS now,
       (SELECT focus FROM clients WHERE engagement_id = e.id AND client = t.client) AS focus,
       CASE WHEN e.next_step > 0 THEN
           ARRAY(SELECT result FROM steps WHERE engagement_id = e.id AND seq = t.seq ORDER BY step)
       END AS earlier,
       EXISTS (SELECT FROM items
               WHERE operator = e.operator AND scope = 'everywhere'
                 AND state IN ('held', 'committed')) AS has_shared_grants
FROM locked e,
LATERAL (SELECT * FROM turns WHERE engagement_id = e.id AND seq = e.applied + 1 LIMIT 1) t
