SELECT (SELECT count(*) FROM (SELECT FROM open_turns LIMIT $1) AS counted), vectors,
       pg_sequence_last_value(pg_get_serial_sequence('outbox', 'id')) AS activity,
       (SELECT min(shelf) FROM recall_queue) IS NOT NULL AS queued,
       (SELECT min(shelf) FROM recall_notes WHERE change IS NULL) IS NOT NULL AS unembedded
FROM recall_features
