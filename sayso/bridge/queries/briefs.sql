SELECT version, notes, actor_kind, created_at
FROM briefs
WHERE engagement_id = $1 AND version < $2::bigint
ORDER BY version DESC
LIMIT $3
