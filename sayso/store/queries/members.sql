SELECT operator, role,
       (SELECT received_at FROM turns WHERE engagement_id = $1 AND seq = joined) AS joined_at
FROM members WHERE engagement_id = $1
ORDER BY joined
