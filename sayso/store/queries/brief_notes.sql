-- The first $3 notes of brief $2 by topic, as they stood when it was made, less any that were
-- erased, or that lapsed before the day $4.
SELECT v.*, latest.notes
FROM briefs b,
LATERAL (SELECT *, count(*) OVER () AS notes FROM ({in_brief}) saved
         WHERE coalesce(until >= $4, true)
         ORDER BY min(place) OVER (PARTITION BY topic), topic, place, number LIMIT $3) latest,
LATERAL (SELECT * FROM item_versions
         WHERE engagement_id = $1 AND number = latest.number AND version = latest.version
           AND content <> '' LIMIT 1) v
WHERE b.engagement_id = $1 AND b.version = $2
