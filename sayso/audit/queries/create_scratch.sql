-- A temporary table hides the live one of the same name, and so does its row type. LIKE copies
-- indexes and checks but no triggers, so nothing reaches the search index.
CREATE TEMPORARY TABLE engagements (LIKE engagements INCLUDING ALL) WITH (fillfactor = 50);
CREATE TEMPORARY TABLE turns (LIKE turns INCLUDING ALL);
CREATE TEMPORARY TABLE steps (LIKE steps INCLUDING ALL);
CREATE TEMPORARY TABLE versions (LIKE versions INCLUDING ALL);
CREATE TEMPORARY TABLE briefs (LIKE briefs INCLUDING ALL);
CREATE TEMPORARY TABLE replies (LIKE replies INCLUDING ALL);
CREATE TEMPORARY TABLE items (LIKE items INCLUDING ALL);
CREATE TEMPORARY TABLE clients (LIKE clients INCLUDING ALL) WITH (fillfactor = 50);
CREATE TEMPORARY TABLE open_turns (LIKE open_turns INCLUDING ALL);
CREATE TEMPORARY TABLE outbox (LIKE outbox INCLUDING ALL);
