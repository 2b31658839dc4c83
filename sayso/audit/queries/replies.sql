SELECT * FROM replies ORDER BY engagement_id, seq
