-- How many notes have each term, rarest first. Counting stops at $3: beyond that, the count
-- is estimated from how densely those notes lie.
SELECT g.term,
       sum(CASE WHEN seen < $3 THEN seen
                ELSE greatest(seen, seen * newest / (newest - oldest + 1)) END)::bigint AS notes
FROM unnest($2::text[]) AS g (term), unnest($1::bigint[]) AS s (shelf),
LATERAL (
    SELECT count(*) AS seen, min(number) AS oldest, max(number) AS newest
    FROM (SELECT number FROM recall_postings WHERE shelf = s.shelf AND term = g.term
          ORDER BY number DESC LIMIT $3) AS postings
) AS counted
GROUP BY g.term
ORDER BY notes, g.term
