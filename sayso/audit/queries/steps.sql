SELECT * FROM steps ORDER BY engagement_id, seq, step
