-- A turn that was never admitted has no engagement, and names its operator only in its body.
WITH unadmitted AS (
    DELETE FROM dead_letters WHERE engagement_id IS NULL AND position($2::bytea IN body) > 0
), owed AS (
    INSERT INTO compactions (clean) VALUES ('{turns, steps, versions, briefs, replies}')
)
DELETE FROM operators WHERE name = $1
