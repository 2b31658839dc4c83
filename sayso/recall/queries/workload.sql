SELECT (SELECT count(*) FROM (SELECT FROM open_turns LIMIT $1) AS counted), vectors
FROM recall_features
