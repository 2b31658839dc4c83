-- The turns that may hold words of notes $3, or of turn $4, of engagement $1. $5 has patterns for
-- the words (null: look at every turn), and $6 for references to the notes.
SELECT e.id, found.seq
FROM engagements e,
LATERAL (
    SELECT seq FROM turns
    WHERE engagement_id = e.id
      AND ($5::text[] IS NULL OR text ILIKE ANY($5) OR source ILIKE ANY($5)
           -- JSON may spell a letter as an escape.
           OR (form IN ('import', 'command') AND strpos(text, '\u00') > 0)
           -- A question that a turn raised can be repeated by the next few.
           OR (e.id = $1 AND seq BETWEEN $4::bigint AND $4::bigint + 5))
    UNION
    SELECT seq FROM steps
    WHERE engagement_id = e.id
      AND CASE WHEN format = 1 THEN intent::text ILIKE ANY($5) OR result::text ILIKE ANY($5)
               ELSE words IS NOT NULL OR result::text LIKE ANY($6::text[]) END
    UNION
    SELECT seq FROM replies WHERE engagement_id = e.id AND format = 1 AND body::text ILIKE ANY($5)
    UNION
    SELECT seq FROM briefs WHERE engagement_id = e.id AND e.id = $1 AND content IS NOT NULL
) found
WHERE e.operator = (SELECT operator FROM engagements WHERE id = $1)
  AND found.seq <= CASE WHEN e.id = $1 THEN $2::bigint ELSE e.applied END
UNION
SELECT cause_id, seq FROM versions
WHERE engagement_id = $1 AND number = ANY($3::integer[])
  AND (content <> '' OR coalesce(topic, until, reason) IS NOT NULL)
ORDER BY 1, 2
