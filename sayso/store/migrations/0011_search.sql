-- The encoder has changed, so every note is embedded again. Until then it is found by its words.
-- All vectors now lie in recall_passages, where part 0 is the whole note. That table has no words,
-- so an erasure need not rewrite it and its graph.
TRUNCATE recall_passages;
ALTER TABLE recall_notes
    DROP COLUMN IF EXISTS embedding,
    ADD change real; -- The odds that the note announces a change. Null until it is embedded.
CREATE INDEX recall_notes_unembedded ON recall_notes (shelf, queued) WHERE change IS NULL;

-- Adds what the server's extensions allow. The indexer calls it again while any is missing.
DROP FUNCTION recall_extend_notes;
CREATE OR REPLACE FUNCTION recall_extend() RETURNS void LANGUAGE plpgsql SET lock_timeout = '2s' AS $$
BEGIN
    IF NOT (SELECT trigrams FROM recall_features) AND 2 = (
        SELECT count(*) FROM pg_available_extensions WHERE name IN ('pg_trgm', 'btree_gin')
    ) THEN
        BEGIN
            CREATE EXTENSION IF NOT EXISTS pg_trgm;
            CREATE EXTENSION IF NOT EXISTS btree_gin;
            CREATE INDEX recall_terms_alike ON recall_terms USING gin (shelf, term gin_trgm_ops)
                WITH (gin_pending_list_limit = 64);
        EXCEPTION WHEN insufficient_privilege OR undefined_object THEN
            RAISE NOTICE 'pg_trgm cannot be used: %', SQLERRM;
        END;
    END IF;

    -- Iterative index scans came with pgvector 0.8.
    IF NOT (SELECT vectors FROM recall_features) AND EXISTS (
        SELECT FROM pg_available_extensions
        WHERE name = 'vector' AND coalesce(installed_version, default_version) !~ '^0\.[0-7]\.'
    ) THEN
        BEGIN
            CREATE EXTENSION IF NOT EXISTS vector;
            IF NOT EXISTS (SELECT FROM pg_attribute
                           WHERE attrelid = 'recall_passages'::regclass AND attname = 'embedding') THEN
                -- A dump that was restored without pgvector has lost its vectors.
                DELETE FROM recall_passages;
                UPDATE recall_notes SET change = NULL WHERE change IS NOT NULL;
                ALTER TABLE recall_passages ADD embedding halfvec(384);
                ALTER TABLE recall_passages ALTER embedding SET STORAGE PLAIN;
            END IF;
            -- An engagement's first notes are compared one by one, so small engagements
            -- neither pay for the graph nor get lost in it.
            CREATE INDEX recall_notes_near ON recall_passages USING hnsw (embedding halfvec_ip_ops)
                WHERE number > 2000 AND shelf > 0;
        EXCEPTION WHEN insufficient_privilege OR undefined_object THEN
            RAISE NOTICE 'pgvector cannot be used: %', SQLERRM;
        END;
    END IF;
END $$;
SELECT recall_extend();

-- Whether a search may give a note of the operator's. `own` says that it is in the engagement
-- that is searched. `reader` is 'owner', 'agent' or 'narrow', after 'member ' for a member's.
CREATE FUNCTION recall_shows(reader text, own boolean, secret boolean, about_me boolean,
                             everywhere boolean)
RETURNS boolean LANGUAGE sql IMMUTABLE
RETURN (reader IN ('owner', 'member owner') OR NOT secret)
   AND (own OR reader IN ('owner', 'agent') AND about_me OR reader = 'narrow' AND everywhere);
