SELECT n.engagement_id, n.number, halfvec_send(n.embedding)
FROM unnest($1::bigint[], $2::integer[], $3::bigint[]) AS g (shelf, number, engagement_id),
LATERAL (SELECT * FROM recall_notes
         WHERE shelf = g.shelf AND number = g.number AND engagement_id = g.engagement_id LIMIT 1) n
WHERE n.embedding IS NOT NULL
