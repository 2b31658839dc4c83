-- For each place in $1 ("v7.2.1": see schemas/references.py), the texts that its row holds.
SELECT (cited, CASE left(cited, 1)
    WHEN 't' THEN (SELECT ARRAY[text] FROM turns WHERE engagement_id = key[1] AND seq = key[2])
    WHEN 's' THEN (SELECT words FROM steps
                   WHERE engagement_id = key[1] AND seq = key[2] AND step = key[3])
    WHEN 'f' THEN (SELECT ARRAY[topic, until, reason] FROM versions
                   WHERE engagement_id = key[1] AND number = key[2] AND version = key[3])
    ELSE (SELECT ARRAY[content, source] || ARRAY(SELECT json_array_elements_text(dates))
          FROM versions
          WHERE engagement_id = key[1] AND number = key[2] AND version <= key[3]
            AND content IS NOT NULL
          ORDER BY version DESC LIMIT 1)
    END)
FROM (SELECT cited, string_to_array(substr(cited, 2), '.')::bigint[] AS key
      FROM unnest($1::text[]) AS cited OFFSET 0) wanted
