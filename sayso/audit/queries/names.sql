SELECT id, operator, name FROM engagements WHERE id = ANY($1::bigint[])
