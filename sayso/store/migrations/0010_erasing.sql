-- A row for each erasure whose words may still be in PostgreSQL's files. See erasing/compacting.py.
CREATE TABLE compactions (
    id    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    clean text[] NOT NULL DEFAULT '{}' -- the tables that need no rewriting, or have had it
);

-- What was erased before this table existed.
INSERT INTO compactions (clean)
SELECT '{}' WHERE EXISTS (SELECT FROM redactions) OR EXISTS (SELECT FROM engagements WHERE archived);
