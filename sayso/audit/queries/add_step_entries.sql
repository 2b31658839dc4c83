INSERT INTO step_entries SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::integer[], $4::bytea[])
