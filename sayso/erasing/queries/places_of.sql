-- Operator $1's engagements, and those of others in which they are a member or ever spoke.
SELECT id, NULL AS member FROM engagements WHERE operator = $1
UNION
SELECT engagement_id, operator FROM members WHERE operator = $1
UNION
SELECT engagement_id, member FROM turns WHERE member = $1
ORDER BY id
