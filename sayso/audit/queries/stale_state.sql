-- Working state that the record does not explain. People read `items`, so it must be true too.
WITH latest AS (
    SELECT *, first_value(CASE WHEN actor_kind <> 'human' THEN actor_name END) OVER history AS proposer,
           lead(version) OVER history IS NULL AS is_latest
    FROM versions
    WINDOW history AS (PARTITION BY engagement_id, number ORDER BY version)
)
SELECT engagement_id,
       format(CASE WHEN i.version IS NULL THEN 'item %s is missing from memory'
                   WHEN v.version IS NULL THEN 'item %s is in memory but not in the record'
                   ELSE 'item %s in memory is not its latest version' END, number)
FROM (SELECT * FROM latest WHERE is_latest) v
FULL JOIN items i USING (engagement_id, number)
LEFT JOIN engagements e ON e.id = engagement_id
WHERE (i.version, i.kind, i.state, i.content, i.about_me, i.capability, i.scope, i.approval_mode,
       i.proposed_by, i.operator)
      IS DISTINCT FROM
      (v.version, v.kind, v.state, v.content, v.about_me, v.capability, v.scope, v.approval_mode,
       v.proposer, e.operator)
UNION ALL
SELECT e.id, 'its counts of items and briefs are not those of the record'
FROM engagements e,
LATERAL (SELECT coalesce(max(number), 0) AS last_number,
                count(*) FILTER (WHERE state = 'held' AND kind = 'note') AS held_notes
         FROM items WHERE engagement_id = e.id) i
WHERE (e.last_number, e.held_notes, e.last_brief)
      <> (i.last_number, i.held_notes,
          (SELECT coalesce(max(version), 0) FROM briefs WHERE engagement_id = e.id))
UNION ALL
SELECT DISTINCT engagement_id, 'it has clients or open turns, but is itself gone'
FROM (SELECT engagement_id FROM clients UNION ALL SELECT engagement_id FROM open_turns) left_behind
WHERE NOT EXISTS (SELECT FROM engagements WHERE id = engagement_id)
