SELECT n.shelf, n.number, n.engagement_id, n.version
FROM unnest($1::bigint[]) AS s (shelf),
LATERAL (SELECT shelf, number, engagement_id, version, queued FROM recall_notes
         WHERE shelf = s.shelf AND change IS NULL ORDER BY queued DESC LIMIT $2) n
ORDER BY n.queued DESC
