-- Up to $4 turns from one end of a range, ending with the one that passes $5 bytes.
-- {order} is ASC or DESC, and $6 the member who reads.
SELECT seq, turn_id, text, form, erased, actor_kind, actor_name, received_at, followed,
       member IS DISTINCT FROM $6 AS overheard
FROM (
    SELECT *, row_number() OVER page AS place, lead(true, 1, false) OVER page AS followed,
           sum(octet_length(text)) OVER page - octet_length(text) AS bytes_before
    FROM (SELECT * FROM turn_texts WHERE engagement_id = $1 AND seq > $2 AND seq < $3
          ORDER BY seq {order} LIMIT $4 + 1) found
    WINDOW page AS (ORDER BY seq {order})
) measured
WHERE place <= $4 AND bytes_before < $5
ORDER BY place
