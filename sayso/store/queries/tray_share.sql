-- Held notes after $2: at most $3, and only as many as begin within $4 bytes.
SELECT * FROM (
    SELECT *, lead(number) OVER tray IS NOT NULL AS goes_on, row_number() OVER tray AS position,
           sum(octet_length(content)) OVER tray - octet_length(content) AS starts
    FROM (SELECT * FROM items
          WHERE engagement_id = $1 AND state = 'held' AND kind = 'note' AND number > $2
          ORDER BY number LIMIT $3::integer + 1) held
    WINDOW tray AS (ORDER BY number)
) counted
WHERE position <= $3::integer AND starts < $4::integer
ORDER BY number
