-- In sorted order, so that two writers cannot deadlock.
SELECT pg_advisory_xact_lock(hashtext('sayso.recall.shelf'), key)
FROM (SELECT DISTINCT hashint8(shelf) AS key FROM unnest($1::bigint[]) AS shelf ORDER BY 1) AS keys
