-- The last two conditions are those of the index recall_notes_near.
SELECT shelf, number, engagement_id FROM recall_notes
WHERE shelf = $1 AND number > 2000 AND shelf > 0
ORDER BY embedding <#> (SELECT $2::real[]::halfvec)
LIMIT $3
