-- Guarded by the version, as set_embedding.sql is.
INSERT INTO recall_passages (shelf, number, engagement_id, part, embedding)
SELECT shelf, number, engagement_id, $5, $6::real[]::halfvec FROM recall_notes
WHERE shelf = $1 AND number = $2 AND engagement_id = $3 AND version = $4
ON CONFLICT (shelf, number, engagement_id, part) DO UPDATE SET embedding = excluded.embedding
