WITH put_away AS (UPDATE engagements SET title = NULL, archived = true WHERE id = $1 AND $3),
     withdrawn AS (DELETE FROM invites WHERE engagement_id = $1 AND $3 AND used_by IS NULL)
SELECT recall_forget(ARRAY(SELECT $1::bigint FROM unnest($2::integer[])), $2)
