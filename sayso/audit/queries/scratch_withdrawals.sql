WITH carried AS (
    INSERT INTO versions SELECT * FROM unnest($1::versions[]) ON CONFLICT DO NOTHING RETURNING *
)
UPDATE items i SET version = c.version, state = c.state
FROM carried c WHERE i.engagement_id = c.engagement_id AND i.number = c.number
