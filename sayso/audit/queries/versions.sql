SELECT act.*, e.operator AS owner, e.name AS engagement, used.*, after.item AS after,
       before.item AS before, (before.item).state AS state_before,
       CASE WHEN act.version = 1 AND act.origin IS NOT NULL AND act.replaces IS NULL THEN
           ARRAY(SELECT author FROM versions
                 WHERE engagement_id = act.engagement_id AND number = act.origin AND version = 1)
       END AS split_from -- its one element is the author of the whole
FROM versions act
LEFT JOIN engagements e ON e.id = act.engagement_id
LEFT JOIN LATERAL ({grant_used}) used ON true
LEFT JOIN LATERAL (SELECT v AS item FROM item_versions v
                   WHERE engagement_id = act.engagement_id
                     AND number = act.number AND version = act.version LIMIT 1) after ON true
LEFT JOIN LATERAL (SELECT v AS item FROM item_versions v
                   WHERE act.version > 1 AND engagement_id = act.engagement_id
                     AND number = act.number AND version = act.version - 1 LIMIT 1) before ON true
ORDER BY act.cause_id, act.seq, act.step, act.engagement_id, act.number, act.version
