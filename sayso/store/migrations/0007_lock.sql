-- The lock, the terminal's own tokens, and why a token was ended.

-- The installation is locked if this table has its one row.
CREATE TABLE folder_lock (
    one        boolean PRIMARY KEY DEFAULT true CONSTRAINT only_one_lock CHECK (one),
    passphrase text, -- an Argon2 hash; NULL until the owner has chosen one
    guesses    integer NOT NULL DEFAULT 0, -- since the last right one
    guessed_at timestamptz,
    reset_at   timestamptz -- when the passphrase was last removed by hand
);

ALTER TABLE tokens
    ADD COLUMN ended_by text,
    DROP CONSTRAINT known_purpose,
    ADD CONSTRAINT known_purpose
        CHECK (purpose IN ('api', 'code', 'browser', 'admin', 'terminal'));

-- An engagement answers to its title too, unless another has that name.
CREATE INDEX engagement_plain_title ON engagements (operator, plain_name(title))
    WHERE title IS NOT NULL;

CREATE OR REPLACE FUNCTION engagement_named(owner text, called text) RETURNS bigint
LANGUAGE plpgsql STABLE STRICT AS $$
BEGIN
    RETURN coalesce(
        (SELECT id FROM engagements WHERE operator = owner AND name = called),
        (SELECT id FROM engagements
         WHERE operator = owner AND plain_name(name) = plain_name(called) AND NOT twin),
        (SELECT min(id) FROM engagements
         WHERE operator = owner AND plain_name(title) = plain_name(called) AND title IS NOT NULL));
END $$;
