SELECT * FROM items
WHERE engagement_id = $1
  AND number > $2 AND number < coalesce($3, 2147483647)
  AND ($4::text IS NULL OR state = $4)
  AND ($5::text IS NULL OR kind = $5)
  AND ($6::text IS NULL OR strpos(lower(content), lower($6)) > 0)
  AND ($7::integer[] IS NULL OR number = ANY($7))
