-- The version guards against a note that changed while its old text was with the model.
WITH note AS (
    UPDATE recall_notes SET change = $5
    WHERE shelf = $1 AND number = $2 AND engagement_id = $3 AND version = $4
    RETURNING shelf, number, engagement_id
)
INSERT INTO recall_passages (shelf, number, engagement_id, part, embedding)
SELECT *, $6, $7::real[]::halfvec FROM note
ON CONFLICT DO NOTHING
