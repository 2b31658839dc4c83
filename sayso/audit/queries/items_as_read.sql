-- Each version as the row of `items` that it once was.
SELECT v.engagement_id, v.number, v.version, v.state, v.content, v.about_me, v.capability, v.scope,
       v.approval_mode, NULL::bigint AS imported_as, own.seq, own.client,
       (SELECT name FROM engagements WHERE id = v.engagement_id) AS engagement,
       (SELECT actor_name FROM versions
        WHERE engagement_id = v.engagement_id AND number = v.number AND version = 1
          AND actor_kind <> 'human') AS proposed_by,
       (SELECT created_at FROM versions
        WHERE engagement_id = v.engagement_id AND number = v.number
          AND version = (SELECT coalesce(max(version), 0) + 1 FROM versions
                         WHERE engagement_id = v.engagement_id AND number = v.number
                           AND version < v.version AND content <> v.content)) AS said_at
FROM unnest($1::bigint[], $2::integer[], $3::integer[]) AS wanted (id, number, version),
LATERAL (SELECT * FROM versions
         WHERE engagement_id = wanted.id AND number = wanted.number AND version = wanted.version
         LIMIT 1) v,
LATERAL (SELECT w.seq, (SELECT client FROM turns WHERE engagement_id = w.cause_id AND seq = w.seq)
         FROM versions w
         WHERE engagement_id = v.engagement_id AND number = v.number AND version <= v.version
           AND cause_id = engagement_id
         ORDER BY version DESC LIMIT 1) own
