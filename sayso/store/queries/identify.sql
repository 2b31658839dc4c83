-- A live token, and with it the engagement that its request names, to spare a round trip.
SELECT t.id, t.operator, t.agent, t.only_engagement, t.purpose = 'admin' AS admin,
       t.purpose IN ('api', 'admin') AND t.expires_at IS NOT NULL AS short_lived,
       coalesce(t.used_at < now() - interval '5 minutes', true) AS long_unused,
       e.id AS engagement_id, e.name AS engagement, e.operator AS owner, m.called, m.role, m.joined,
       CASE WHEN e.id IS NULL AND strpos($2, '@') > 0 THEN
           ARRAY(SELECT plain_name(called) = plain_name($2) FROM invites WHERE used_by = t.operator)
       END AS invited_to,
       CASE WHEN t.only_engagement IS NOT NULL THEN
           -- By name: giving another engagement this title must not open it to the token.
           plain_name(t.only_engagement) = plain_name(coalesce(m.called, e.name, $2))
           AND engagement_named(t.operator, t.only_engagement) IS NOT DISTINCT FROM e.id
       END AS is_its_own
FROM tokens t
LEFT JOIN LATERAL (
    SELECT id, name, operator FROM engagements WHERE id = (SELECT engagement_named(t.operator, $2))
) e ON true
LEFT JOIN LATERAL (
    SELECT * FROM members
    WHERE e.operator <> t.operator AND engagement_id = e.id AND operator = t.operator LIMIT 1
) m ON true
WHERE t.hash = $1 AND t.purpose <> 'code'
  AND t.revoked_at IS NULL AND (t.expires_at IS NULL OR t.expires_at > now())
