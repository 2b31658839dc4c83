-- $6 holds each note's distinct terms, separated by spaces.
WITH notes AS (
    INSERT INTO recall_notes (shelf, number, engagement_id, version, queued, terms)
    SELECT shelf, number, engagement_id, version, queued, string_to_array(terms, ' ')
    FROM unnest($1::bigint[], $2::integer[], $3::bigint[], $4::integer[], $5::bigint[], $6::text[])
        AS given (shelf, number, engagement_id, version, queued, terms)
    RETURNING shelf, number, engagement_id, terms
), postings AS (
    INSERT INTO recall_postings (shelf, term, number, engagement_id)
    SELECT shelf, unnest(terms), number, engagement_id FROM notes
    RETURNING shelf, term
)
INSERT INTO recall_terms (shelf, term)
SELECT DISTINCT shelf, term FROM postings
ON CONFLICT DO NOTHING
