-- A temporary table hides the live one of the same name, and so does its row type. LIKE copies
-- indexes and checks but no triggers, so nothing reaches the search index.
DO $$
DECLARE
    -- Read first, while the names in them still need no schema.
    item_versions text := pg_get_viewdef('item_versions');
    turn_texts text := pg_get_viewdef('turn_texts');
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['engagements', 'turns', 'steps', 'versions', 'briefs', 'replies',
                                'items', 'clients', 'open_turns', 'outbox', 'members'] LOOP
        EXECUTE format('CREATE TEMPORARY TABLE %1$I (LIKE %1$I INCLUDING ALL)', name);
    END LOOP;
    ALTER TABLE engagements SET (fillfactor = 50);
    ALTER TABLE clients SET (fillfactor = 50);
    EXECUTE 'CREATE TEMPORARY VIEW item_versions AS ' || item_versions;
    EXECUTE 'CREATE TEMPORARY VIEW turn_texts AS ' || turn_texts;
END $$
