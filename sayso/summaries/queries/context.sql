-- The candidates for a context, as context_counts.sql counts them: the newest $6 of each kind and
-- of each of the topics $5, and the notes that may outdate any.
WITH here AS NOT MATERIALIZED (
    SELECT * FROM items
    WHERE engagement_id = $1 AND state = 'committed' AND kind = 'note'
      AND number <> ALL($4::integer[])
), candidates AS (
    (SELECT * FROM here WHERE pinned ORDER BY number DESC LIMIT $6)
    UNION ALL
    (SELECT * FROM here WHERE is_rule(content) OR is_rule(topic) ORDER BY number DESC LIMIT $6)
    UNION ALL
    (SELECT * FROM here WHERE topic IS NULL ORDER BY seq DESC, number DESC LIMIT $6)
    UNION ALL
    SELECT i.* FROM unnest($5::text[]) AS t (name),
    LATERAL (SELECT * FROM here WHERE topic = t.name ORDER BY place DESC, number DESC LIMIT $6) i
    UNION ALL
    (SELECT * FROM items
     WHERE operator = $2 AND about_me AND state = 'committed' AND kind = 'note' AND everywhere
       AND (engagement_id <> $1 OR number <> ALL($4))
     ORDER BY pinned DESC, said_at DESC LIMIT $6)
)
SELECT DISTINCT ON (engagement_id, number) i.*, is_rule(content) OR is_rule(topic) AS is_rule,
       ({outdated_by}) AS outdated_by
FROM (SELECT * FROM candidates
      UNION ALL
      SELECT * FROM here WHERE outdates IN (SELECT number FROM candidates) AND NOT kept) i
WHERE coalesce(until >= $3, true)
