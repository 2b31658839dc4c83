-- Notes that may announce a change to one of the given notes: for each of those notes' terms,
-- up to three of its newest $4 notes, if their odds are at least $5 or not yet known.
SELECT DISTINCT later.*
FROM (SELECT DISTINCT unnest(terms[:20]) AS term
      FROM unnest($2::bigint[], $3::integer[]) AS g (engagement_id, number),
           unnest($1::bigint[]) AS s (shelf),
      LATERAL (SELECT terms FROM recall_notes
               WHERE shelf = s.shelf AND number = g.number AND engagement_id = g.engagement_id
               LIMIT 1) n) t,
unnest($1::bigint[]) AS s (shelf),
LATERAL (
    SELECT * FROM (SELECT shelf, number, engagement_id FROM recall_postings
                   WHERE shelf = s.shelf AND term = t.term ORDER BY number DESC LIMIT $4) p
    WHERE (SELECT coalesce(change, 1) FROM recall_notes
           WHERE shelf = p.shelf AND number = p.number AND engagement_id = p.engagement_id) >= $5
    LIMIT 3
) later
