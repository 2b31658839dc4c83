-- For $4 of the items after $3 that turn $2 wrote to: the version before, and the one that it left.
WITH touched AS (
    SELECT engagement_id, number, min(version) - 1 AS before, max(version) AS left_as
    FROM versions WHERE cause_id = $1 AND seq = $2 AND (number > $3 OR engagement_id <> $1)
    GROUP BY engagement_id, number
), share AS (
    -- Items that have moved since come first, so that the first step of a long undo sees them.
    SELECT t.*, row_number() OVER () AS pair FROM (
        SELECT * FROM touched t
        ORDER BY engagement_id <> $1, $3 = 0 AND EXISTS (
            SELECT FROM items i
            WHERE i.engagement_id = t.engagement_id AND i.number = t.number AND i.version > t.left_as
              AND (i.state, i.content, i.pinned, i.about_me, coalesce(i.topic, '')) <> (
                  SELECT state, content, pinned, about_me, coalesce(topic, '') FROM item_versions
                  WHERE engagement_id = t.engagement_id AND number = t.number
                    AND version = t.left_as)
            OFFSET 0
        ) DESC, number
        LIMIT $4
    ) t
)
SELECT v.*, share.pair, v.version = share.left_as AS is_left
FROM share,
LATERAL (SELECT * FROM item_versions
         WHERE engagement_id = share.engagement_id AND number = share.number
           AND version IN (share.before, share.left_as) OFFSET 0) v
ORDER BY share.pair
