-- The columns of tables $1, and of their expression indexes, that may hold people's words: all of
-- variable length but the ones named here. Only tables that this role owns.
WITH owned AS (
    SELECT oid FROM pg_class
    WHERE oid IN (SELECT to_regclass(name) FROM unnest($1::text[]) name)
      AND relkind = 'r' AND pg_has_role(relowner, 'USAGE')
)
SELECT n.nspname, c.relname, a.attname, a.attrelid, a.attnum,
       -- What to rewrite the table by. Vectors alone are no reason to build a large graph again.
       (SELECT indexrelid::regclass::text FROM pg_index
        WHERE indrelid = c.oid AND indisprimary
          AND NOT (a.atttypid::regtype::text LIKE '%halfvec' AND EXISTS (
              SELECT FROM pg_index x JOIN pg_class graph ON graph.oid = x.indexrelid
              WHERE x.indrelid = c.oid AND pg_relation_size(graph.oid) > 2000000
                AND graph.relam = (SELECT oid FROM pg_am WHERE amname = 'hnsw')))) AS key,
       CASE WHEN a.attstattarget IS DISTINCT FROM 0 THEN
           CASE c.relkind WHEN 'r' THEN format('ALTER TABLE %I ALTER %I', c.relname, a.attname)
                          ELSE format('ALTER INDEX %I ALTER %s', c.relname, a.attnum) END
           || ' SET STATISTICS 0'
       END AS stop_sampling,
       EXISTS (SELECT FROM pg_stats s
               WHERE (s.schemaname, s.tablename, s.attname) = (n.nspname, c.relname, a.attname))
           AS sampled
FROM pg_attribute a
JOIN pg_class c ON c.oid = a.attrelid
JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_index i ON i.indexrelid = c.oid
WHERE (c.oid IN (TABLE owned) OR (i.indrelid IN (TABLE owned) AND i.indkey[a.attnum - 1] = 0))
  AND a.attlen = -1 AND NOT a.attisdropped
  AND a.attname NOT IN ('actor_kind', 'actor_name', 'checksum', 'clean', 'client', 'digest',
                        'failing_on', 'form', 'kind', 'name', 'operator',
                        'proposed_by', 'scope', 'state', 'stream', 'turn_id')
ORDER BY pg_relation_size(c.oid)
