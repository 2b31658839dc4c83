SELECT r.seq, r.body, r.format, s.tray, s.hash, t.turn_id, t.member
FROM replies r,
LATERAL (SELECT turn_id, member FROM turns
         WHERE engagement_id = r.engagement_id AND seq = r.seq LIMIT 1) t,
LATERAL (SELECT result -> 'tray' AS tray, hash FROM steps
         WHERE engagement_id = r.engagement_id AND seq = r.seq AND final LIMIT 1) s
WHERE r.engagement_id = $1 AND r.seq > $2
ORDER BY r.seq
LIMIT $3
