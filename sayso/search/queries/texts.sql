-- The text of each given version, or NULL if the note has moved on.
SELECT (SELECT CASE WHEN version = g.version THEN content END FROM items
        WHERE engagement_id = g.engagement_id AND number = g.number) AS content
FROM unnest($1::integer[], $2::bigint[], $3::integer[])
    WITH ORDINALITY AS g (number, engagement_id, version, place)
ORDER BY place
