-- Values that change when an operator's grants do, and when something of theirs is erased;
-- and how many pairs wait in Review.
SELECT (SELECT md5(coalesce(string_agg(concat_ws(' ', e.id, g.number, g.version), ','
                                       ORDER BY e.id, g.number), ''))
        FROM engagements e,
        LATERAL (SELECT number, version FROM items
                 WHERE engagement_id = e.id AND kind = 'grant'
                   AND state IN ('held', 'committed') OFFSET 0) g
        WHERE e.operator = $1) AS grants,
       (SELECT count(latest)::text || coalesce(' ' || sum(latest), '')
        FROM engagements e,
        LATERAL (SELECT max(cause_seq) AS latest FROM redactions WHERE cause_id = e.id) r
        WHERE e.operator = $1) AS erasures,
       (SELECT count(*) FROM ({unsettled}) pairs) AS unsettled
