-- The drafts that operator $1 may decide or wrote, and which of them fit Review's filters.
SELECT i.engagement_id, i.number, i.version, i.kind, i.content, i.proposed_by, i.said_at,
       e.name AS engagement, filed.source,
       ($2::text IS NULL OR e.id = (SELECT engagement_named($1, $2)))
       AND ($3::integer IS NULL OR i.number = $3)
       AND ($4::text IS NULL OR i.proposed_by = $4)
       AND (NOT $5 OR i.proposed_by IS NOT DISTINCT FROM CASE WHEN e.role <> 'owner' THEN $1 END)
       AND ($6::text IS NULL OR filed.source = $6) AS fits
FROM (SELECT engagement_id AS id, name, role FROM seats WHERE operator = $1) e,
-- Two branches, so that each uses its own partial index.
LATERAL (SELECT * FROM items WHERE engagement_id = e.id AND state = 'held' AND kind = 'note'
         UNION ALL
         SELECT * FROM items WHERE engagement_id = e.id AND state = 'held' AND kind = 'grant'
         OFFSET 0) i,
LATERAL (SELECT regexp_replace(i.source, ':[0-9]+$', '') AS source) filed
WHERE e.role IN ('owner', 'editor') OR (i.author = $1 AND i.kind = 'note')
