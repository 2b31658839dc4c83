-- Data files that belong to no table or index: one being made, or one whose making a crash ended.
SELECT concat_ws('/', current_setting('data_directory'), folder, file)
FROM (SELECT 'base/' || oid AS folder FROM pg_database WHERE datname = current_database()) own,
     pg_ls_dir(folder) file
WHERE substring(file FROM '^(\d+)(?:\.\d+)?$')::oid
      NOT IN (SELECT coalesce(pg_relation_filenode(oid), 0) FROM pg_class)
  AND (pg_stat_file(folder || '/' || file, true)).size > 0
