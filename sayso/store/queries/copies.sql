-- The items that go with items $2: those made from them or proposed for them, those that any of
-- these was taken from, any that had the same text and was thrown away, and any draft that only
-- repeats most of the words of one. A saved note never goes with another item, and a retracted one
-- never goes with a draft.
WITH RECURSIVE takeable AS MATERIALIZED (
    SELECT number FROM items
    WHERE engagement_id = $1 AND state <> 'committed'
      AND (state <> 'retracted' OR EXISTS (
          SELECT FROM items WHERE engagement_id = $1 AND number = ANY($2::integer[])
                              AND state IN ('committed', 'retracted')))
), links AS MATERIALIZED (
    SELECT DISTINCT number, origin, replaces FROM versions
    WHERE engagement_id = $1 AND coalesce(origin, replaces) IS NOT NULL
), made (number) AS (
    SELECT unnest($2::integer[])
    UNION
    SELECT l.number FROM made JOIN links l ON made.number IN (l.origin, l.replaces)
    WHERE l.number IN (SELECT number FROM takeable)
), taken_from (number) AS (
    SELECT number FROM made
    UNION
    SELECT l.origin FROM taken_from JOIN links l USING (number)
    WHERE l.origin IN (SELECT number FROM takeable)
), wordings AS MATERIALIZED (
    SELECT regexp_split_to_array(lower(content), '[[:space:][:punct:]]+') AS words FROM versions
    WHERE engagement_id = $1 AND number = ANY($2) AND content <> ''
)
SELECT * FROM items
WHERE engagement_id = $1 AND state <> 'erased' AND number <> ALL($2)
  AND (number = ANY(ARRAY(SELECT number FROM taken_from))
       OR (kind = 'note' AND state IN ('held', 'discarded') AND EXISTS (
           SELECT FROM wordings, array_remove(
               regexp_split_to_array(lower(content), '[[:space:][:punct:]]+'), '') own
           WHERE own <@ words AND cardinality(own) > 1
             AND 2 * cardinality(own) >= cardinality(array_remove(words, ''))))
       OR (state <> 'held' AND number = ANY(ARRAY(SELECT number FROM takeable))
           AND lower(content) = ANY(ARRAY(
               SELECT lower(content) FROM versions WHERE engagement_id = $1 AND number = ANY($2)))))
ORDER BY number
