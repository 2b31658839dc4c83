SELECT v.*
FROM unnest($1::bigint[], $2::integer[], $3::integer[]) AS wanted (id, number, version),
LATERAL (SELECT engagement_id, number, {columns}
         FROM item_versions
         WHERE engagement_id = wanted.id AND number = wanted.number AND version = wanted.version
         LIMIT 1) v
