-- Operator $1's engagements, and those of others in which they are a member or ever spoke.
SELECT id, NULL AS member, false AS seated FROM engagements WHERE operator = $1
UNION
SELECT engagement_id, $1,
       EXISTS (SELECT FROM members m WHERE m.engagement_id = p.engagement_id AND operator = $1)
FROM (SELECT engagement_id FROM members WHERE operator = $1
      UNION SELECT engagement_id FROM turns WHERE member = $1) p
ORDER BY id
