-- A lateral subquery: the grant that the row `act` names, and whether it stood at that step.
-- Within an engagement the chain gives the order. Across engagements the clock does, and steps
-- of one transaction share a time, so a tie counts in the act's favour.
SELECT g.state AS grant_state, g.capability AS grant_capability, g.scope AS grant_scope,
       g.approval_mode AS grant_mode,
       (SELECT operator FROM engagements WHERE id = g.engagement_id) AS grant_owner,
       CASE WHEN g.cause_id = act.engagement_id THEN (g.seq, g.step) < (act.seq, act.step)
            ELSE g.created_at <= act.created_at END AS grant_begun,
       EXISTS (SELECT FROM versions later
               WHERE later.engagement_id = g.engagement_id AND later.number = g.number
                 AND later.version > g.version
                 AND CASE WHEN later.cause_id = act.engagement_id
                          THEN (later.seq, later.step) < (act.seq, act.step)
                          ELSE later.created_at < act.created_at END) AS grant_ended
FROM versions g
WHERE act.authority IS NOT NULL AND g.engagement_id = act.authority[1]
  AND g.number = act.authority[2] AND g.version = act.authority[3]
LIMIT 1
