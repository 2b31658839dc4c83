-- Go on through the graph until enough notes of the wanted shelf have turned up.
SET LOCAL hnsw.iterative_scan = relaxed_order;
SET LOCAL hnsw.ef_search = 100;
SET LOCAL hnsw.scan_mem_multiplier = 4;
