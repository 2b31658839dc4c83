SELECT v.* FROM unnest($2::integer[]) AS wanted (number),
LATERAL (SELECT * FROM item_versions WHERE engagement_id = $1 AND number = wanted.number
         ORDER BY version DESC LIMIT $3) v
ORDER BY v.number, v.version
