SELECT v.*,
       (SELECT proposed_by FROM items i
        WHERE i.engagement_id = v.engagement_id AND i.number = v.number) AS proposed_by
FROM unnest($1::bigint[], $2::integer[], $3::integer[]) AS wanted (id, number, version),
LATERAL (SELECT * FROM versions
         WHERE engagement_id = wanted.id AND number = wanted.number AND version = wanted.version
         LIMIT 1) v
