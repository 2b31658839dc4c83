-- Rows are looked up one by one and deleted by address, which leaves the planner no slow way.
WITH notes AS (
    DELETE FROM recall_notes WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM recall_notes
                WHERE shelf = g.shelf AND number = g.number AND engagement_id = g.engagement_id)
        FROM unnest($1::bigint[], $2::integer[], $3::bigint[]) AS g (shelf, number, engagement_id)))
    RETURNING shelf, number, engagement_id, terms
), postings AS (
    DELETE FROM recall_postings WHERE ctid = ANY (ARRAY(
        SELECT (SELECT ctid FROM recall_postings
                WHERE shelf = n.shelf AND term = t.term
                  AND number = n.number AND engagement_id = n.engagement_id)
        FROM notes n, unnest(n.terms) AS t (term)))
    RETURNING shelf, term
)
SELECT DISTINCT shelf, term FROM postings
