SELECT t.*, o.seq IS NOT NULL AS open
FROM turns t LEFT JOIN open_turns o USING (engagement_id, seq)
ORDER BY t.engagement_id, t.seq
