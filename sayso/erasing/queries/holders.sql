SELECT e.name AS engagement, v.number, v.content, v.derived
FROM engagements e,
LATERAL (SELECT number, content,
                version = 1 AND cause_id = $1
                    AND (seq = $3::bigint OR origin = ANY($5::integer[])) AS derived
         FROM versions WHERE engagement_id = e.id AND content <> '' OFFSET 0) v
WHERE e.operator = (SELECT operator FROM engagements WHERE id = $1)
  AND NOT (e.id = $1 AND v.number = ANY($2::integer[]))
  AND ($4::text[] IS NULL OR v.content ILIKE ANY($4) OR v.derived)
ORDER BY e.id <> $1, e.id, v.number
