WITH new_steps AS (
    INSERT INTO steps SELECT * FROM unnest($1::steps[])
), new_versions AS (
    INSERT INTO versions SELECT * FROM unnest($2::versions[])
), new_briefs AS (
    INSERT INTO briefs SELECT * FROM unnest($3::briefs[])
), current_items AS (
    INSERT INTO items SELECT * FROM unnest($4::items[])
    ON CONFLICT (engagement_id, number) DO UPDATE SET {every_column}
), current_focus AS (
    INSERT INTO clients SELECT * FROM unnest($5::clients[])
    ON CONFLICT (engagement_id, client) DO UPDATE SET focus = excluded.focus
), enqueued AS (
    INSERT INTO outbox (stream, body) SELECT * FROM unnest($6::text[], $7::text[]) RETURNING id
), moved AS (
    UPDATE engagements e
    SET applied = m.applied, next_step = m.next_step, last_number = m.last_number,
        held_notes = m.held_notes, last_brief = m.last_brief, head = m.head,
        moved_at = clock_timestamp()
    FROM unnest($8::bigint[], $9::bigint[], $10::integer[], $11::integer[], $12::integer[],
                $13::integer[], $14::bytea[])
         AS m (id, applied, next_step, last_number, held_notes, last_brief, head)
    WHERE e.id = m.id
)
SELECT ARRAY(SELECT id FROM enqueued)
