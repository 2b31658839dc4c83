SELECT number, version, content, cause_id, cause_seq,
       content IS DISTINCT FROM lag(content) OVER history
       OR topic <> coalesce(lag(topic) OVER history, '')
       OR until <> coalesce(lag(until) OVER history, '')
       OR reason <> coalesce(lag(reason) OVER history, '') AS is_new
FROM item_versions
WHERE engagement_id = $1 AND number = ANY($2::integer[])
WINDOW history AS (PARTITION BY number ORDER BY version)
