-- Whose words a note has: a piece of a split draft stays its author's, whoever split it, and a
-- note names whoever else reworded it.

ALTER TABLE versions ADD worded_by text;
ALTER TABLE items ADD worded_by text;

CREATE OR REPLACE VIEW item_versions AS
SELECT v.engagement_id, v.number, v.version, v.kind, v.state, v.about_me, v.capability, v.scope,
       v.approval_mode, v.pinned, v.secret, v.replaces, v.retracts, v.origin, v.was_revision_of,
       v.actor_kind, v.actor_name, v.authority, v.created_at,
       v.cause_id, v.seq AS cause_seq, v.step AS cause_step,
       worded.content, worded.source, worded.dates::jsonb AS dates,
       (SELECT operator FROM engagements WHERE id = v.engagement_id) AS operator,
       (SELECT imported_as FROM items
        WHERE engagement_id = v.engagement_id AND number = v.number) AS imported_as,
       (SELECT CASE WHEN actor_kind = 'human' THEN author ELSE actor_name END FROM versions
        WHERE engagement_id = v.engagement_id AND number = v.number AND version = 1) AS proposed_by,
       -- A seq means nothing in another engagement, so a revocation from there leaves these two.
       (SELECT seq FROM versions
        WHERE engagement_id = v.engagement_id AND number = v.number AND version <= v.version
          AND cause_id = engagement_id
        ORDER BY version DESC LIMIT 1) AS seq,
       (SELECT (SELECT client FROM turns WHERE engagement_id = own.cause_id AND seq = own.seq)
        FROM versions own
        WHERE engagement_id = v.engagement_id AND number = v.number AND version <= v.version
          AND cause_id = engagement_id
        ORDER BY version DESC LIMIT 1) AS client,
       coalesce(v.said_at, (
           SELECT created_at FROM versions
           WHERE engagement_id = v.engagement_id AND number = v.number
             AND version = (SELECT coalesce(max(version), 0) + 1 FROM versions
                            WHERE engagement_id = v.engagement_id AND number = v.number
                              AND version < v.version AND content <> v.content))) AS said_at,
       -- Older formats have one flag for "about me", which Sayso guessed, and for "everywhere",
       -- which the operator commands. The step that set the flag tells them apart.
       coalesce(v.everywhere, v.about_me AND EXISTS (
           SELECT FROM versions w
           WHERE w.engagement_id = v.engagement_id AND w.number = v.number
             AND w.version BETWEEN 2 AND v.version AND w.about_me
             AND (SELECT intent -> 'commands' -> 0 ->> 'verb' FROM steps
                  WHERE engagement_id = w.cause_id AND seq = w.seq AND step = w.step)
                 = 'scope_assertion')) AS everywhere,
       coalesce(v.cleared, false) AS cleared, v.topic, v.place, v.until, v.outdates,
       coalesce(v.kept, false) AS kept, v.reason, v.left_as, v.used_for,
       coalesce(v.split_into, 0) AS split_into, v.author, v.worded_by
FROM versions v,
LATERAL (SELECT content, source, dates FROM versions
         WHERE engagement_id = v.engagement_id AND number = v.number AND version <= v.version
           AND content IS NOT NULL
         ORDER BY version DESC LIMIT 1) worded;
