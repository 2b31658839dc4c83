-- The words of each turn that still waits to be classified, and what its client has in view.
SELECT t.engagement_id, t.seq, t.turn_id, t.form, t.text, gate.operator, gate.last_number, c.prompt,
       seen.content AS subject, seen.secret
FROM unnest($1::bigint[], $2::bigint[]) AS ready (id, seq)
JOIN LATERAL (SELECT operator, last_number FROM engagements
              WHERE id = ready.id AND applied = ready.seq - 1 AND next_step = 0 LIMIT 1) gate ON true
JOIN LATERAL (SELECT * FROM turn_texts WHERE engagement_id = ready.id AND seq = ready.seq
              LIMIT 1) t ON true
LEFT JOIN LATERAL (SELECT focus -> 'question' -> 'prompt' AS prompt,
                          coalesce(focus ->> 'addressed', focus ->> 'subject') AS in_view
                   FROM clients WHERE engagement_id = ready.id AND client = t.client
                   LIMIT 1) c ON true
LEFT JOIN LATERAL (SELECT content, secret FROM items
                   WHERE engagement_id = ready.id
                     AND number = coalesce(c.prompt -> 'numbers' ->> 0, c.in_view)::integer
                   LIMIT 1) seen ON true
