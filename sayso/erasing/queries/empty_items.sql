UPDATE items SET state = 'erased', content = '', topic = NULL, until = NULL, reason = NULL
WHERE engagement_id = $1 AND number = ANY($2::integer[])
