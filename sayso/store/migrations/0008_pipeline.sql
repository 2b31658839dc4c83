-- Stop the workers of release 0.1.0 before upgrading. Later ones stop by themselves.
DROP TRIGGER newer_format ON dead_letters;
DROP FUNCTION refuse_older_release;
ALTER TABLE dead_letters DROP format;

-- Queued messages have an earlier release's shape. The sweeper sends every open turn again.
DELETE FROM outbox;
