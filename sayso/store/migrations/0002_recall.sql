-- The search index. All of it derives from `items`, and only the queue is written by a turn.

-- Notes that are searched together lie on one shelf: an engagement's (its id), or the one
-- for what an operator said about themselves (a negative hash of their name).
CREATE FUNCTION recall_shelf(engagement_id bigint, operator text, about_me boolean)
RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN CASE WHEN about_me THEN hashtextextended(operator, 0) | (1::bigint << 63)
            ELSE engagement_id END;

-- The English stem of a folded word. Words of other scripts pass through.
CREATE FUNCTION recall_stem(word text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN coalesce((ts_lexize('english_stem', word))[1], word);

-- Notes to look at again. Each change adds its own row, so a turn never waits for the indexer.
CREATE TABLE recall_queue (
    shelf         bigint NOT NULL,
    id            bigint GENERATED ALWAYS AS IDENTITY,
    engagement_id bigint NOT NULL,
    number        integer NOT NULL,
    PRIMARY KEY (shelf, id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);

CREATE FUNCTION recall_enqueue() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF OLD.state = 'committed' AND OLD.about_me <> NEW.about_me THEN
        INSERT INTO recall_queue (shelf, engagement_id, number)
        VALUES (recall_shelf(OLD.engagement_id, OLD.operator, OLD.about_me),
                OLD.engagement_id, OLD.number);
    END IF;
    INSERT INTO recall_queue (shelf, engagement_id, number)
    VALUES (recall_shelf(NEW.engagement_id, NEW.operator, NEW.about_me),
            NEW.engagement_id, NEW.number);
    RETURN NULL;
END $$;

CREATE TRIGGER recall_added AFTER INSERT ON items FOR EACH ROW
    WHEN (NEW.kind = 'note' AND NEW.state = 'committed')
    EXECUTE FUNCTION recall_enqueue();
CREATE TRIGGER recall_changed AFTER UPDATE ON items FOR EACH ROW
    WHEN (NEW.kind = 'note' AND (NEW.state = 'committed' OR OLD.state = 'committed'))
    EXECUTE FUNCTION recall_enqueue();

CREATE TABLE recall_notes (
    shelf         bigint NOT NULL,
    number        integer NOT NULL,
    engagement_id bigint NOT NULL,
    version       integer NOT NULL,
    queued        bigint NOT NULL, -- the id that it had in the queue
    terms         text[] COLLATE "C" NOT NULL,
    PRIMARY KEY (shelf, number, engagement_id)
);

-- A B-tree rather than GIN, because reading a common term's notes can then stop early.
CREATE TABLE recall_postings (
    shelf         bigint NOT NULL,
    engagement_id bigint NOT NULL,
    number        integer NOT NULL,
    term          text COLLATE "C" NOT NULL,
    PRIMARY KEY (shelf, term, number, engagement_id)
);

-- Each shelf's distinct terms, among which a misspelt one is looked for.
CREATE TABLE recall_terms (
    shelf bigint NOT NULL,
    term  text COLLATE "C" NOT NULL,
    PRIMARY KEY (shelf, term)
);

CREATE VIEW recall_features AS
SELECT to_regclass('recall_terms_alike') IS NOT NULL AS trigrams,
       to_regclass('recall_notes_near') IS NOT NULL AS vectors;

-- Adds what the server's extensions allow. The indexer calls it again while any is missing.
CREATE FUNCTION recall_extend() RETURNS void LANGUAGE plpgsql SET lock_timeout = '2s' AS $$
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
            ALTER TABLE recall_notes ADD COLUMN IF NOT EXISTS embedding halfvec(384);
            ALTER TABLE recall_notes ALTER COLUMN embedding SET STORAGE PLAIN;
            CREATE INDEX IF NOT EXISTS recall_notes_unembedded ON recall_notes (shelf, queued)
                WHERE embedding IS NULL;
            -- An engagement's first notes are compared one by one, so small engagements
            -- neither pay for the graph nor get lost in it.
            CREATE INDEX recall_notes_near ON recall_notes USING hnsw (embedding halfvec_ip_ops)
                WHERE number > 2000 AND shelf > 0;
        EXCEPTION WHEN insufficient_privilege OR undefined_object THEN
            RAISE NOTICE 'pgvector cannot be used: %', SQLERRM;
        END;
    END IF;
END $$;

SELECT recall_extend();
