SELECT v.number, v.version, v.state, v.content, v.source, v.topic, v.until, v.reason,
       v.was_revision_of, v.actor_kind, v.actor_name, v.created_at, v.cause_seq AS seq,
       t.turn_id, t.member, v.cause_id = $1 AS is_own,
       (SELECT name FROM engagements WHERE id = v.cause_id) AS engagement
FROM item_versions v
LEFT JOIN LATERAL (SELECT turn_id, member FROM turns
                   WHERE engagement_id = v.cause_id AND seq = v.cause_seq LIMIT 1) t ON true
WHERE v.engagement_id = $1 AND v.number = ANY($2::integer[])
ORDER BY v.number, v.version
