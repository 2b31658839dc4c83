SELECT e.id, (SELECT hash FROM steps WHERE engagement_id = e.id AND seq = k.seq AND step = k.step)
FROM unnest($1::text[], $2::text[], $3::bigint[], $4::integer[])
     WITH ORDINALITY AS k (operator, name, seq, step, position)
LEFT JOIN engagements e USING (operator, name)
ORDER BY k.position
