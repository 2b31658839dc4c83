-- Values that change when a grant does in any of operator $1's engagements, and when something
-- there is erased; and how many pairs wait in Review.
SELECT (SELECT md5(coalesce(string_agg(concat_ws(' ', s.engagement_id, g.number, g.version), ','
                                       ORDER BY s.engagement_id, g.number), ''))
        FROM seats s,
        LATERAL (SELECT number, version FROM items
                 WHERE engagement_id = s.engagement_id AND kind = 'grant'
                   AND state IN ('held', 'committed') OFFSET 0) g
        WHERE s.operator = $1) AS grants,
       (SELECT count(latest)::text || coalesce(' ' || sum(latest), '')
        FROM seats s,
        LATERAL (SELECT max(cause_seq) AS latest FROM redactions WHERE cause_id = s.engagement_id) r
        WHERE s.operator = $1) AS erasures,
       (SELECT count(*) FROM ({unsettled}) pairs) AS unsettled
