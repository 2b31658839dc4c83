import asyncio
import logging

from sayso.search.filing import EMBEDDED_AT_ONCE, file_vectors, file_words
from sayso.search.index import BACKLOG
from sayso.search.indexer import BUSY_SECONDS, BUSY_TURNS, FILED_AT_ONCE, Indexer, run_indexer
from sayso.search.shelves import transaction

WAITING = "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"


async def until(pool, condition):
    async with asyncio.timeout(60):
        while not await pool.fetchval(f"SELECT {condition}"):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def test_a_draft_queues_nothing(notebook, pool):
    await notebook.save("The boiler leaks", state="held")
    await notebook.save("The boiler leaks", number=1, state="discarded")
    assert await pool.fetchval("SELECT count(*) FROM recall_queue") == 0


async def test_a_retracted_note_leaves_no_word_in_the_index(notebook, pool):
    await notebook.save("The boiler leaks", "The roof leaks")
    await notebook.index_everything()
    await notebook.save("The boiler leaks", number=1, state="retracted")
    await notebook.index_everything()

    for table in ("recall_terms", "recall_postings"):
        assert {row["term"] for row in await pool.fetch(f"TABLE {table}")} == {"roof", "leak"}
    assert await pool.fetchval("SELECT array_agg(number) FROM recall_notes") == [2]


async def test_an_old_text_is_not_embedded_for_a_new_version(notebook, pool, embedder):
    await notebook.save("The boiler leaks")
    await Indexer(pool, lambda: None).work()
    stale = await pool.fetch("SELECT shelf, number, engagement_id, version FROM recall_notes")
    await notebook.save("The piano needs tuning", number=1)
    await Indexer(pool, lambda: None).work()

    assert await file_vectors(pool, embedder, stale) == 0
    assert await pool.fetchval("SELECT count(change) FROM recall_notes") == 0


async def test_embedding_waits_while_the_pipeline_is_busy(notebook, pool, embedder):
    await notebook.save("The model has not read this before")
    await pool.execute("INSERT INTO open_turns SELECT 1, generate_series(1, $1)", BUSY_TURNS)
    indexer = Indexer(pool, lambda: embedder)
    assert [await indexer.work() for _ in range(3)] == [BUSY_SECONDS] * 3
    assert await pool.fetchval("SELECT count(change) FROM recall_notes") == 0

    await pool.execute("DELETE FROM open_turns")
    await indexer.work()
    assert await pool.fetchval("SELECT count(change) FROM recall_notes") == 1


async def test_a_draft_leaves_an_imports_embedding_to_the_indexer(notebook, pool):
    await notebook.save(*(f"Docket {n}" for n in range(80)))
    await notebook.save("My cousin lives in Cork")

    found = await notebook.near("My cousin has moved to Galway")

    assert found.near[0].number == 81
    embedded = "SELECT array_agg(number) FROM recall_notes WHERE change IS NOT NULL"
    assert await pool.fetchval(embedded) == [81]


async def test_a_question_embeds_a_whole_batch_however_many_wait(notebook, pool):
    await notebook.save(*(f"Receipt {n}" for n in range(BACKLOG)))
    await notebook.save("My cousin lives in Cork", "I am vegetarian", about_me=True)

    assert await notebook.answers("Where does my cousin live?") == [BACKLOG + 1]
    assert await pool.fetchval("SELECT count(change) FROM recall_notes") >= EMBEDDED_AT_ONCE


async def test_an_import_does_not_hold_up_another_engagement(open_notebook, pool):
    importer, other = await open_notebook("importer"), await open_notebook("other")
    await importer.save(*(f"Invoice {n}" for n in range(4 * FILED_AT_ONCE)))
    await other.save("The boiler leaks")
    indexer = Indexer(pool, lambda: None)
    await indexer.work()
    await indexer.work()
    assert await pool.fetchval("SELECT count(*) FROM recall_notes WHERE shelf = $1", other.id) == 1


async def test_several_indexers_keep_up_with_edits(notebook, pool, embedder, caplog):
    indexers = [asyncio.create_task(run_indexer(pool, lambda: embedder)) for _ in range(3)]
    try:
        for colour in ("red", "green", "blue"):
            await notebook.save(*(f"Door {n} is {colour}" for n in range(60)), number=1)
            await notebook.recall("door")
        await until(pool, "count(change) = 60 AND min(version) = 3 FROM recall_notes")
    finally:
        for indexer in indexers:
            indexer.cancel()
        await asyncio.wait(indexers)
    colours = "SELECT term, count(*) FROM recall_postings WHERE term ~ 'red|green|blue' GROUP BY 1"
    assert dict(await pool.fetch(colours)) == {"blue": 60}
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


async def test_the_indexer_outlives_its_connection(notebook, pool, embedder, caplog):
    await notebook.save("The boiler leaks")
    async with pool.acquire() as blocker, blocker.transaction():
        await blocker.execute("LOCK recall_queue")
        indexer = asyncio.create_task(run_indexer(pool, lambda: embedder))
        await until(pool, f"bool_or(pg_terminate_backend(pid)) FROM {WAITING}")
    try:
        await until(pool, "count(change) = 1 FROM recall_notes")
    finally:
        indexer.cancel()
        await asyncio.wait([indexer])
    assert "will be retried" in caplog.text


LONG = "The Quillon estate was discussed at great length by everyone. " * 8
INDEX = ("recall_notes", "recall_postings", "recall_terms", "recall_passages")


async def erase(connection, notebook):
    await connection.execute("UPDATE items SET state = 'erased', content = '', version = 9")
    await connection.execute("SELECT recall_forget($1, $2)", [notebook.id], [1])


async def rows_left(pool):
    return [await pool.fetchval(f"SELECT count(*) FROM {table}") for table in INDEX]


async def test_forgetting_reaches_the_shelf_that_a_note_has_moved_from(notebook, pool):
    await notebook.save(LONG, about_me=True)
    await notebook.index_everything()
    assert all(await rows_left(pool))
    await notebook.save(LONG, number=1, about_me=False)
    async with pool.acquire() as connection, connection.transaction():
        await erase(connection, notebook)
    assert not any(await rows_left(pool))


async def test_forgetting_waits_for_an_indexer_that_has_read_the_words(notebook, pool):
    await notebook.save(LONG)

    async def erase_at_once():
        async with pool.acquire() as connection, connection.transaction():
            await erase(connection, notebook)

    async with transaction(pool) as indexing:
        await file_words(indexing, await indexing.fetch("SELECT shelf, id FROM recall_queue"))
        filed = await indexing.fetch(
            "SELECT shelf, number, engagement_id, version FROM recall_notes"
        )
        erasing = asyncio.create_task(erase_at_once())
        await until(pool, f"count(*) > 0 FROM {WAITING}")
    await erasing
    await file_vectors(pool, notebook.embedder, filed)
    assert not any(await rows_left(pool))
