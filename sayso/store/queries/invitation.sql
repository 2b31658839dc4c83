SELECT i.engagement_id, i.role, i.expires_at, e.operator AS owner, e.name,
       coalesce(e.title, e.name) AS title
FROM invites i JOIN engagements e ON e.id = i.engagement_id
WHERE i.hash = $1 AND i.used_by IS NULL AND i.expires_at > now()
FOR UPDATE OF i
