SELECT act.*, e.operator AS owner, e.name AS engagement, used.*,
       CASE WHEN act.version > 1 THEN
           (SELECT state FROM versions
            WHERE engagement_id = act.engagement_id AND number = act.number
              AND version = act.version - 1)
       END AS state_before
FROM versions act
LEFT JOIN engagements e ON e.id = act.engagement_id
LEFT JOIN LATERAL ({grant_used}) used ON true
ORDER BY act.cause_id, act.seq, act.step, act.engagement_id, act.number, act.version
