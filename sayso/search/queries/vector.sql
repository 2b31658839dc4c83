-- For candidates.sql, where pgvector is installed.
(SELECT halfvec_send(embedding) FROM recall_passages
 WHERE shelf = g.shelf AND number = g.number AND engagement_id = g.engagement_id AND part = 0)
