SELECT v.*, latest.saved, is_rule(v.content) OR is_rule(v.topic) AS is_rule
FROM briefs b,
LATERAL ({in_brief}) latest,
LATERAL (SELECT * FROM item_versions
         WHERE engagement_id = $1 AND number = latest.number AND version = latest.version LIMIT 1) v
WHERE b.engagement_id = $1 AND b.version = $2
