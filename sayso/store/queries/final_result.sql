SELECT result FROM steps WHERE engagement_id = $1 AND seq = $2 AND final
