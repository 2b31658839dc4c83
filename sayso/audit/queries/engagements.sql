SELECT *, ARRAY(SELECT (operator, called, role, joined)
                FROM members WHERE engagement_id = id) AS seats
FROM engagements ORDER BY id
