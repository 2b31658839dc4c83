-- {order} is ASC or DESC. With an agent in $12, which is narrow if $13, or for a member who joined
-- at seq $14, only what they may know of.
WITH found AS (
    SELECT i.*,
           (SELECT sum(octet_length(content) + coalesce(octet_length(source), 0) + 300)
            FROM item_versions WHERE engagement_id = $1 AND number = i.number)
           + octet_length(i.content) AS bytes,
           ({outdated_by}) AS outdated_by
    FROM items i
    WHERE engagement_id = $1
      AND number > $2 AND number < coalesce($3, 2147483647)
      AND ($4::text IS NULL OR state = $4)
      AND ($5::text IS NULL OR kind = $5)
      AND ($6::text[] IS NULL OR content ~ ALL($6) OR number = $7::integer)
      AND ($8::integer[] IS NULL OR number = ANY($8))
      AND ($9::boolean IS NULL OR pinned = $9)
      AND ($10::text IS NULL OR coalesce(topic, '') = $10)
      AND ($11::text IS NULL OR coalesce(author, '') = $11)
      -- A search among secrets, or a narrow agent's settled proposals, would confirm a guess.
      AND ($12::text IS NULL OR $6 IS NULL OR NOT secret)
      AND (NOT $13 OR state IN ('held', 'committed') OR (proposed_by = $12 AND $6 IS NULL))
      AND (state <> 'discarded' OR seq >= $14::bigint)
    ORDER BY number {order}
    LIMIT $15 + 1
)
SELECT * FROM (
    SELECT *, row_number() OVER page AS position, sum(bytes) OVER page - bytes AS bytes_before,
           lead(true, 1, false) OVER page AS followed
    FROM found
    WINDOW page AS (ORDER BY number {order})
) measured
WHERE position <= $15 AND bytes_before < $16::bigint
ORDER BY position
