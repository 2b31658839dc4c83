-- These tables can grow a thousandfold between two ANALYZEs, and a plan made for an empty table
-- would read all of a full one. Every query here is written to walk an index and stop early.
SET LOCAL enable_seqscan = off;
SET LOCAL enable_sort = off;
SET LOCAL enable_hashjoin = off;
SET LOCAL enable_mergejoin = off;
SET LOCAL enable_bitmapscan = on; -- The only way into the trigram index.
SET LOCAL jit = off;
SET LOCAL plan_cache_mode = force_generic_plan;
-- What a crash loses here is still in the queue, or is still without its vector.
SET LOCAL synchronous_commit = off;
-- Go on through the graph until enough notes of the wanted shelf have turned up.
SET LOCAL hnsw.iterative_scan = relaxed_order;
SET LOCAL hnsw.ef_search = 100;
SET LOCAL hnsw.scan_mem_multiplier = 4;
