-- All that operator $1 is in, or with $2 only that one.
SELECT s.name, s.title, s.archived, s.role, s.owner, e.admitted AS turns, e.moved_at AS active_at,
       e.applied, tray.held,
       CASE WHEN s.role IN ('owner', 'editor') THEN tray.held ELSE (
           SELECT count(*) FROM items
           WHERE engagement_id = e.id AND state = 'held' AND kind = 'note' AND author = $1
       ) END AS waiting,
       (SELECT count(*) FROM members WHERE engagement_id = e.id) AS members,
       (SELECT hash FROM steps WHERE engagement_id = e.id AND seq = e.applied AND final) AS link
FROM seats s JOIN engagements e ON e.id = s.engagement_id,
LATERAL (SELECT e.held_notes + count(*) AS held FROM items
         WHERE engagement_id = e.id AND kind = 'grant' AND state = 'held') tray
WHERE s.operator = $1 AND e.id = coalesce($2, e.id)
ORDER BY e.moved_at DESC, s.name
