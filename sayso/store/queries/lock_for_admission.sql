-- For each submission, its engagement (locked, in order of id) and what is known of its turn_id.
-- A turn admitted while this waited for the lock is missed here and caught by turn_id_once.
WITH submitted AS MATERIALIZED (
    SELECT s.*, engagement_named(s.operator, s.name) AS id
    FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::text[],
                $7::text[], $8::bigint[])
         WITH ORDINALITY AS s (operator, name, turn_id, after, token_id, mark, narrow_agent,
                               shared, position)
    ORDER BY id
)
SELECT s.id, e.admitted, e.applied, now() AS now, known.seq, known.form, known.text,
       sender.member,
       (SELECT time_zone FROM operators WHERE name = s.operator) AS time_zone,
       CASE WHEN s.after IS NOT NULL THEN
           (SELECT true FROM turns WHERE turn_id = s.after AND engagement_id = s.id)
       END AS follows,
       CASE WHEN s.token_id IS NOT NULL AND (
                SELECT revoked_at IS NULL AND coalesce(expires_at > now(), true)
                FROM tokens WHERE id = s.token_id) IS NOT TRUE THEN 'revoked'
            -- The sender joined or was removed since the bridge looked the name up.
            WHEN s.token_id IS NOT NULL AND s.shared IS DISTINCT FROM
                 CASE WHEN sender.member IS NOT NULL THEN s.id END THEN 'revoked'
            WHEN s.mark IS NOT NULL AND (
                SELECT starts_with(encode(hash, 'hex'), split_part(s.mark, '-', 2)) FROM steps
                WHERE engagement_id = s.id AND seq = split_part(s.mark, '-', 1)::bigint AND final
                ) IS NOT TRUE THEN 'other_record'
            -- Sending another's turn again would fetch its reply.
            WHEN known.seq IS NOT NULL AND known.member IS DISTINCT FROM sender.member
                 OR s.narrow_agent IS NOT NULL AND (NOT known.narrow OR known.actor_name <>
                     s.narrow_agent || coalesce(' (' || sender.member || ')', '')) THEN 'conflict'
       END AS refusal,
       s.position
FROM submitted s
LEFT JOIN LATERAL (SELECT admitted, applied, operator FROM engagements WHERE id = s.id
                   FOR NO KEY UPDATE) e ON true
CROSS JOIN LATERAL (SELECT CASE WHEN e.operator <> s.operator THEN s.operator END AS member) sender
LEFT JOIN LATERAL (SELECT seq, form, text, narrow, actor_name, member FROM turns
                   WHERE turn_id = s.turn_id AND engagement_id = s.id LIMIT 1) known ON true
