CREATE TEMPORARY TABLE turn_entries (
    operator   text,
    engagement text,
    turn_id    text,
    body       bytea,
    sent_at    timestamptz -- null if an earlier entry for the turn may have been trimmed
);
CREATE INDEX ON turn_entries (turn_id, engagement, operator);
CREATE TEMPORARY TABLE step_entries (engagement_id bigint, seq bigint, step integer, body bytea);
CREATE INDEX ON step_entries (engagement_id, seq, step);
