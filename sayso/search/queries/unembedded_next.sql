SELECT shelf, number, engagement_id, version FROM recall_notes
WHERE shelf > $1 AND change IS NULL
ORDER BY shelf, queued
LIMIT $2
