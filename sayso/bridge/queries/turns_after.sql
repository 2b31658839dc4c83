SELECT seq, turn_id, text, form, actor_kind, actor_name, received_at
FROM turns
WHERE engagement_id = $1 AND seq > $2 AND seq < $3
ORDER BY seq
LIMIT $4
