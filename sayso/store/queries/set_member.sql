WITH taken_out AS (
    DELETE FROM members WHERE engagement_id = $1 AND operator = $2 AND $4::text IS NULL
)
INSERT INTO members
SELECT $1, $2, coalesce($3, ''), $4, $5 WHERE $4 IS NOT NULL
ON CONFLICT (engagement_id, operator) DO UPDATE SET role = excluded.role
