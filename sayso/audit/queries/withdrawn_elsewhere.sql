SELECT * FROM versions WHERE engagement_id = ANY($1::bigint[]) AND cause_id <> engagement_id
