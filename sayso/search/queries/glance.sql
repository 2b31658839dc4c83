-- Whether each engagement has anything that a draft could lie near, with its newest $2 drafts.
SELECT e.id,
       (SELECT true FROM items WHERE engagement_id = e.id AND state = 'committed' AND kind = 'note'
        ORDER BY seq DESC LIMIT 1) IS NOT NULL
       OR (SELECT true FROM items
           WHERE operator = e.operator AND about_me AND state = 'committed' AND kind = 'note'
           LIMIT 1) IS NOT NULL AS saved,
       ARRAY(SELECT (number, version, left(content, $3)) FROM items
             WHERE engagement_id = e.id AND state = 'held' AND kind = 'note' AND NOT retracts
             ORDER BY number DESC LIMIT $2) AS drafts
FROM unnest($1::bigint[]) AS g (id),
LATERAL (SELECT * FROM engagements WHERE id = g.id LIMIT 1) e
