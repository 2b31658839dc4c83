SELECT * FROM engagements ORDER BY id
