-- How many notes have each term, and the $5 notes with the greatest weight of terms. Of each term
-- only the newest $3 are read: beyond that, its count is estimated from how densely those lie.
WITH postings AS MATERIALIZED (
    SELECT g.term, p.*
    FROM unnest($2::text[]) AS g (term), unnest($1::bigint[]) AS s (shelf),
    LATERAL (SELECT shelf, number, engagement_id FROM recall_postings
             WHERE shelf = s.shelf AND term = g.term ORDER BY number DESC LIMIT $3) p
), counts AS MATERIALIZED (
    SELECT term, sum(notes)::bigint AS notes
    FROM (SELECT term, CASE WHEN count(*) < $3 THEN count(*) ELSE greatest(
                     count(*), count(*) * max(number) / (max(number) - min(number) + 1)) END AS notes
          FROM postings GROUP BY term, shelf) AS on_shelf
    GROUP BY term
), weights AS (
    SELECT array_agg(term) AS terms,
           array_agg(ln((greatest($4, notes) + 1) / (notes + 0.5::float8))) AS weights
    FROM counts
)
SELECT ARRAY(SELECT (term, notes) FROM counts) AS counts,
       ARRAY(SELECT (shelf, number, engagement_id) FROM postings
             GROUP BY shelf, number, engagement_id
             ORDER BY sum((SELECT weights FROM weights)[
                          array_position((SELECT terms FROM weights), term)]) DESC, number DESC
             LIMIT $5) AS places
