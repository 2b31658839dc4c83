SELECT coalesce((SELECT min(seq) - 1 FROM open_turns WHERE engagement_id = e.id), e.admitted),
       coalesce((SELECT max(seq) FROM replies WHERE engagement_id = e.id), 0)
FROM engagements e
WHERE operator = $1 AND name = $2
