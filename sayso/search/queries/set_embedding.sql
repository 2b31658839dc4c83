-- The version guards against a note that changed while its old text was with the model.
UPDATE recall_notes SET embedding = $5::real[]::halfvec
WHERE shelf = $1 AND number = $2 AND engagement_id = $3 AND version = $4
