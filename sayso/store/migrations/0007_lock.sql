-- The lock, the terminal's own tokens, and why a token was ended.

-- The installation is locked if this table has its one row.
CREATE TABLE folder_lock (
    one      boolean PRIMARY KEY DEFAULT true CONSTRAINT only_one_lock CHECK (one),
    reset_at timestamptz -- when the owner's passphrase was last removed by hand
);

CREATE TABLE passphrases (
    operator   text PRIMARY KEY, -- empty for the owner of the data folder
    hash       text NOT NULL, -- Argon2
    guesses    integer NOT NULL DEFAULT 0, -- since the last right one
    guessed_at timestamptz
);

ALTER TABLE tokens
    ADD COLUMN ended_by text,
    DROP CONSTRAINT known_purpose,
    ADD CONSTRAINT known_purpose
        CHECK (purpose IN ('api', 'code', 'browser', 'admin', 'terminal'));

-- An engagement answers to its title too, unless another has that name.
CREATE INDEX engagement_plain_title ON engagements (operator, plain_name(title))
    WHERE title IS NOT NULL;
