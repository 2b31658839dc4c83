-- Whatever can still see rows that were deleted before transaction $1. A rewrite would keep them.
SELECT format('session %s (%s)', pid, application_name)
FROM pg_stat_activity
WHERE (datname = current_database() OR datid IS NULL)
  AND age(backend_xmin) >= age($1::xid8::xid)
  AND pid <> pg_backend_pid() AND pid NOT IN (SELECT pid FROM pg_stat_progress_vacuum)
UNION ALL
SELECT format('replication slot %s', slot_name)
FROM pg_replication_slots WHERE age(xmin) >= age($1::xid8::xid)
UNION ALL
SELECT format('transaction %s', oldest)
FROM pg_snapshot_xmin(pg_current_snapshot()) oldest WHERE oldest <= $1::xid8
