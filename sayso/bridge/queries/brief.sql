SELECT version, notes, actor_kind, created_at, content
FROM briefs
WHERE engagement_id = $1 AND version = $2
