SELECT shelf, id FROM recall_queue WHERE shelf > $1 ORDER BY shelf, id LIMIT $2
