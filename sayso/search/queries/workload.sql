SELECT (SELECT count(*) FROM (SELECT FROM open_turns LIMIT $1) AS counted), vectors,
       pg_sequence_last_value(pg_get_serial_sequence('outbox', 'id')) AS activity
FROM recall_features
