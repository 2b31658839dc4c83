SELECT coalesce(sum(admitted), 0)::bigint FROM engagements
WHERE ($1::text IS NULL OR operator = $1) AND ($2::text IS NULL OR name = $2)
