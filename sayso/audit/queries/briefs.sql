SELECT act.*, used.*
FROM briefs act LEFT JOIN LATERAL ({grant_used}) used ON true
ORDER BY act.engagement_id, act.seq, act.step, act.version
