-- The saved notes of engagement $1, and those that apply everywhere: in all, and in other
-- engagements. While the index is behind, the notes themselves are counted.
SELECT CASE WHEN behind THEN (
           SELECT count(*) FROM items
           WHERE engagement_id = $1 AND state = 'committed' AND kind = 'note')
       ELSE (SELECT coalesce(sum(notes), 0) FROM recall_counts
             WHERE shelf IN ($1, $3) AND engagement_id = $1) END AS here,
       CASE WHEN behind THEN (
           SELECT count(*) FROM items
           WHERE operator = $2 AND about_me AND state = 'committed' AND kind = 'note')
       ELSE (SELECT coalesce(sum(notes), 0) FROM recall_counts WHERE shelf = $3) END AS everywhere,
       CASE WHEN behind THEN (
           SELECT count(*) FROM items
           WHERE operator = $2 AND about_me AND state = 'committed' AND kind = 'note'
             AND engagement_id <> $1)
       ELSE (SELECT coalesce(sum(notes), 0) FROM recall_counts
             WHERE shelf = $3 AND engagement_id <> $1) END AS elsewhere
FROM (SELECT EXISTS (SELECT FROM recall_queue WHERE shelf IN ($1, $3))) AS queue (behind)
