-- What will keep erased words in PostgreSQL's files in spite of a compaction: see `Erased.left`.
SELECT array_remove(ARRAY[
    CASE WHEN NOT pg_has_role((SELECT relowner FROM pg_class WHERE oid = 'turns'::regclass), 'USAGE')
           OR (NOT superuser AND current_setting('server_version_num')::integer < 180000
               AND EXISTS (SELECT FROM pg_stats
                           WHERE (tablename, attname) IN (('turns', 'text'), ('outbox', 'body'))))
         THEN 'rows' END,
    CASE WHEN NOT superuser OR current_setting('wal_recycle') = 'on'
           OR current_setting('archive_mode') <> 'off' OR current_setting('wal_keep_size') <> '0'
           OR EXISTS (SELECT FROM pg_replication_slots)
         THEN 'log' END,
    CASE WHEN EXISTS (SELECT FROM pg_stat_activity
                      WHERE datname = current_database() AND backend_type = 'client backend'
                        AND application_name <> current_setting('application_name')
                        AND backend_xmin IS NOT NULL
                        AND (state <> 'active' OR xact_start < now() - interval '1 second'))
         THEN 'reader' END
], NULL)
FROM (SELECT current_setting('is_superuser')::boolean AS superuser) role
