-- Takes the given entries off the queue, in order, until their notes add up to $3 bytes.
-- `content` is NULL for a note that no longer belongs on the shelf.
WITH entries AS (
    SELECT q.*, i.version, i.content, i.dates, i.said_at,
           sum(octet_length(i.content)) OVER (
               ORDER BY given.place ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
    FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY AS given (shelf, id, place)
    CROSS JOIN LATERAL (
        SELECT ctid AS address, * FROM recall_queue
        WHERE shelf = given.shelf AND id = given.id LIMIT 1) q
    LEFT JOIN LATERAL (
        SELECT * FROM items WHERE engagement_id = q.engagement_id AND number = q.number LIMIT 1
    ) i ON i.state = 'committed' AND recall_shelf(i.engagement_id, i.operator, i.about_me) = q.shelf
), taken AS (
    SELECT * FROM entries WHERE coalesce(bytes_before, 0) < $3
), removed AS (
    DELETE FROM recall_queue WHERE ctid = ANY (ARRAY(SELECT address FROM taken))
)
SELECT DISTINCT ON (shelf, number, engagement_id)
       shelf, number, engagement_id, version, id, content, dates, said_at,
       (SELECT true FROM recall_notes n WHERE (n.shelf, n.number, n.engagement_id)
            = (taken.shelf, taken.number, taken.engagement_id)) AS filed
FROM taken
ORDER BY shelf, number, engagement_id, id DESC
