-- Record format 3. No row of the record is rewritten: in older versions the new columns are null.

ALTER TABLE turns ADD member text; -- who sent it, or whose agent did, if not the owner

ALTER TABLE versions
    ADD everywhere boolean,
    ADD cleared    boolean,
    ADD topic      text,
    ADD place      double precision,
    ADD until      text, -- an ISO day. It comes from a note's words, and is erased with them
    ADD outdates   integer,
    ADD kept       boolean,
    ADD reason     text,
    ADD left_as    text,
    ADD used_for   integer,
    ADD split_into integer,
    ADD author     text;

ALTER TABLE items
    ADD everywhere boolean NOT NULL DEFAULT false,
    ADD cleared    boolean NOT NULL DEFAULT false,
    ADD topic      text,
    ADD place      double precision,
    ADD until      text,
    ADD outdates   integer,
    ADD kept       boolean NOT NULL DEFAULT false,
    ADD reason     text,
    ADD left_as    text,
    ADD used_for   integer,
    ADD split_into integer NOT NULL DEFAULT 0,
    ADD author     text;

CREATE OR REPLACE VIEW item_versions AS
SELECT v.engagement_id, v.number, v.version, v.kind, v.state, v.about_me, v.capability, v.scope,
       v.approval_mode, v.pinned, v.secret, v.replaces, v.retracts, v.origin, v.was_revision_of,
       v.actor_kind, v.actor_name, v.authority, v.created_at,
       v.cause_id, v.seq AS cause_seq, v.step AS cause_step,
       worded.content, worded.source, worded.dates::jsonb AS dates,
       (SELECT operator FROM engagements WHERE id = v.engagement_id) AS operator,
       (SELECT imported_as FROM items
        WHERE engagement_id = v.engagement_id AND number = v.number) AS imported_as,
       (SELECT actor_name FROM versions
        WHERE engagement_id = v.engagement_id AND number = v.number AND version = 1
          AND (actor_kind <> 'human' OR author IS NOT NULL)) AS proposed_by,
       -- A seq means nothing in another engagement, so a revocation from there leaves these two.
       (SELECT seq FROM versions
        WHERE engagement_id = v.engagement_id AND number = v.number AND version <= v.version
          AND cause_id = engagement_id
        ORDER BY version DESC LIMIT 1) AS seq,
       (SELECT (SELECT client FROM turns WHERE engagement_id = own.cause_id AND seq = own.seq)
        FROM versions own
        WHERE engagement_id = v.engagement_id AND number = v.number AND version <= v.version
          AND cause_id = engagement_id
        ORDER BY version DESC LIMIT 1) AS client,
       coalesce(v.said_at, (
           SELECT created_at FROM versions
           WHERE engagement_id = v.engagement_id AND number = v.number
             AND version = (SELECT coalesce(max(version), 0) + 1 FROM versions
                            WHERE engagement_id = v.engagement_id AND number = v.number
                              AND version < v.version AND content <> v.content))) AS said_at,
       -- Older formats have one flag for "about me", which Sayso guessed, and for "everywhere",
       -- which the operator commands. The step that set the flag tells them apart.
       coalesce(v.everywhere, v.about_me AND EXISTS (
           SELECT FROM versions w
           WHERE w.engagement_id = v.engagement_id AND w.number = v.number
             AND w.version BETWEEN 2 AND v.version AND w.about_me
             AND (SELECT intent -> 'commands' -> 0 ->> 'verb' FROM steps
                  WHERE engagement_id = w.cause_id AND seq = w.seq AND step = w.step)
                 = 'scope_assertion')) AS everywhere,
       coalesce(v.cleared, false) AS cleared, v.topic, v.place, v.until, v.outdates,
       coalesce(v.kept, false) AS kept, v.reason, v.left_as, v.used_for,
       coalesce(v.split_into, 0) AS split_into, v.author
FROM versions v,
LATERAL (SELECT content, source, dates FROM versions
         WHERE engagement_id = v.engagement_id AND number = v.number AND version <= v.version
           AND content IS NOT NULL
         ORDER BY version DESC LIMIT 1) worded;

UPDATE items i SET everywhere = true
WHERE about_me AND (SELECT everywhere FROM item_versions
                    WHERE (engagement_id, number, version) = (i.engagement_id, i.number, i.version));

CREATE INDEX items_topics ON items (engagement_id, topic, place, number)
    WHERE topic IS NOT NULL AND state IN ('held', 'committed');
CREATE INDEX items_outdating ON items (engagement_id, outdates)
    WHERE outdates IS NOT NULL AND state = 'committed' AND NOT kept;

-- A note that tells an assistant what to do, or not to. A context gives these up last.
CREATE FUNCTION is_rule(words text) RETURNS boolean LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN left(words, 300) ~* ('\m(never|always|must|do not|don.t|avoid|nunca|siempre|nie|niemals'
                            '|immer|jamais|toujours)\M');
CREATE INDEX items_rules ON items (engagement_id, number)
    WHERE state = 'committed' AND (is_rule(content) OR is_rule(topic));

CREATE OR REPLACE FUNCTION redact(redactions[], turns[], steps[], versions[], briefs[], replies[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('sayso.redacting', 'on', true);
    INSERT INTO redactions SELECT * FROM unnest($1);
    UPDATE turns t SET text = r.text, source = r.source, salt = r.salt
    FROM unnest($2) r WHERE (t.engagement_id, t.seq) = (r.engagement_id, r.seq);
    UPDATE steps t SET intent = r.intent, result = r.result, words = r.words
    FROM unnest($3) r
    WHERE (t.engagement_id, t.seq, t.step) = (r.engagement_id, r.seq, r.step);
    UPDATE versions t SET content = r.content, source = r.source, dates = r.dates,
                          topic = r.topic, until = r.until, reason = r.reason
    FROM unnest($4) r
    WHERE (t.engagement_id, t.number, t.version) = (r.engagement_id, r.number, r.version);
    UPDATE briefs t SET content = r.content
    FROM unnest($5) r WHERE (t.engagement_id, t.version) = (r.engagement_id, r.version);
    UPDATE replies t SET body = r.body, seal = r.seal
    FROM unnest($6) r WHERE (t.engagement_id, t.seq) = (r.engagement_id, r.seq);
    PERFORM set_config('sayso.redacting', 'off', true);
END $$;

DROP VIEW turn_texts;
CREATE VIEW turn_texts AS SELECT *, text = '' AS erased FROM turns;

-- Who is a member now. It follows from the steps that let them in, changed their role or took
-- them out.
CREATE TABLE members (
    engagement_id bigint NOT NULL,
    operator      text NOT NULL,
    called        text NOT NULL, -- their own name for the engagement
    role          text NOT NULL
        CONSTRAINT known_role CHECK (role IN ('reader', 'contributor', 'editor')),
    joined        bigint NOT NULL, -- the seq of the turn that let them in
    PRIMARY KEY (engagement_id, operator)
);
CREATE INDEX members_by_name ON members (operator, plain_name(called));

CREATE TABLE invites (
    hash          bytea PRIMARY KEY,
    engagement_id bigint NOT NULL,
    role          text NOT NULL,
    expires_at    timestamptz NOT NULL,
    used_by       text,
    called        text -- the name that the engagement got for them
);
CREATE INDEX invites_used ON invites (used_by);

-- When each person last looked at what changed.
CREATE TABLE looks (
    engagement_id bigint NOT NULL,
    operator      text NOT NULL,
    at            timestamptz NOT NULL,
    PRIMARY KEY (engagement_id, operator)
);

-- Every engagement that a person is in, as they know it.
CREATE VIEW seats AS
SELECT operator, id AS engagement_id, name, title, archived, 'owner' AS role, NULL AS owner
FROM engagements
UNION ALL
SELECT operator, engagement_id, called, NULL, false, role,
       (SELECT operator FROM engagements WHERE id = engagement_id)
FROM members;

-- A person's own engagement by its name, then a shared one, then their own by its title.
CREATE OR REPLACE FUNCTION engagement_named(owner text, called text) RETURNS bigint
LANGUAGE plpgsql STABLE STRICT AS $$
#variable_conflict use_variable
BEGIN
    RETURN coalesce(
        (SELECT id FROM engagements WHERE operator = owner AND name = called),
        (SELECT id FROM engagements
         WHERE operator = owner AND plain_name(name) = plain_name(called) AND NOT twin),
        (SELECT min(engagement_id) FROM members m
         WHERE operator = owner AND plain_name(m.called) = plain_name(called)),
        (SELECT min(id) FROM engagements
         WHERE operator = owner AND plain_name(title) = plain_name(called) AND title IS NOT NULL));
END $$;
