-- Ends the sessions of Sayso's own processes that stopped halfway through a statement, $1 ago.
-- They keep their locks, and no timeout applies to a session that waits to write to its client.
SELECT count(pg_terminate_backend(pid))
FROM pg_stat_activity
WHERE datname = current_database() AND usename = current_user
  AND starts_with(application_name, 'sayso serving')
  AND state = 'active' AND wait_event IN ('ClientRead', 'ClientWrite')
  AND query_start NOT BETWEEN now() - $1::interval AND clock_timestamp()
