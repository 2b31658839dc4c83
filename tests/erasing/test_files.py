"""Erased words leave PostgreSQL's files. These tests share one data folder, and search it."""

import asyncio
import subprocess

import asyncpg
import pytest

from sayso.erasing import compacting
from sayso.settings import Settings
from sayso.store import database
from tests.erasing.traces import audited, erase
from tests.support.product import eventually, run_product, with_database
from tests.support.servers import own_servers


@pytest.fixture(scope="module")
async def folder(scratch):
    private = Settings(data_dir=scratch / "erasing", local_model=False, turns_per_minute=0)
    async with own_servers(private) as urls:
        named = {"database_url": urls.database, "redis_url": urls.redis}
        yield private, private.model_copy(update=named)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(compacting, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(compacting, "REST_SECONDS", (0.05, 0.1))
    monkeypatch.setattr(compacting, "PATIENCE_SECONDS", 1)


def files_with(settings, word):
    grep = ["grep", "-rlasi", word, settings.data_dir]
    return subprocess.run(grep, capture_output=True, text=True, check=False).stdout.split()


async def compacted(product):
    async def is_done():
        return not await product.pool.fetchval("SELECT count(*) FROM compactions")

    await eventually(is_done)


async def test_no_file_keeps_them_whatever_an_earlier_release_left(folder):
    _, settings = folder
    async with run_product(settings) as product:
        for text in ("note: The till code is vexholm41", "note: The van is blue", "commit all"):
            await product.say(text)
        assert (await product.say("is the till code vexholm41?"))["recalled"]
        sampled = "SELECT count(*) FROM pg_stats s WHERE s::text LIKE '%vexholm41%'"
        await product.pool.execute("ANALYZE")
        assert await product.pool.fetchval(sampled) == 0
        await product.pool.execute("ALTER TABLE turns ALTER text SET STATISTICS 9; ANALYZE turns")
        assert await product.pool.fetchval(sampled) == 1
        await product.pool.execute("CHECKPOINT")
        (settings.data_dir / "chat-history").write_text("+till code vexholm41\n")
        # A segment as recycling leaves it: under a later name, with its old bytes.
        current = await product.pool.fetchval("SELECT pg_walfile_name(pg_current_wal_lsn())")
        [segment] = settings.data_dir.rglob(current)
        subprocess.run(  # noqa: ASYNC221
            ["cp", "-p", segment, segment.with_name(f"{int(current, 16) + 1:024X}")], check=True
        )

        reply = await erase(product, 1)
        assert "PostgreSQL" not in reply["companion_message"]
        await compacted(product)
        assert files_with(settings, "vexholm41") == []
        assert (await product.say("is the van blue?"))["recalled"]
        await audited(product)


async def test_an_open_snapshot_is_named_and_outwaited_across_a_restart(folder, caplog):
    private, settings = folder
    reader = await asyncpg.connect(settings.database_url + "&application_name=ledger")
    async with run_product(settings) as product:
        await product.say("note: The alarm word is ombrelisk", "shop")
        await product.pool.execute("CHECKPOINT")
        turns = await product.pool.fetchval("SELECT pg_relation_filepath('turns')")
        [table] = settings.data_dir.glob(f"*/*/{turns}")
        # What a crash in the middle of a rewrite leaves.
        subprocess.run(["cp", "-p", table, table.with_name("4000000")], check=True)  # noqa: ASYNC221
        await reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
        assert "Another program" in (await erase(product, 1, "shop"))["companion_message"]

        async def is_named():
            return any("ledger" in getattr(line, "cause", "") for line in caplog.records)

        await eventually(is_named)
        assert (await product.say("note: Turns go on", "shop"))["written"]
    assert files_with(settings, "ombrelisk")
    await reader.close()
    await asyncio.gather(*(compacting.compact(settings.database_url, private) for _ in range(2)))
    assert files_with(settings, "ombrelisk") == []


async def test_a_plain_role_does_what_it_may_and_says_what_is_left(folder):
    _, settings = folder
    admin = await asyncpg.connect(settings.database_url)
    await admin.execute("CREATE ROLE tenant LOGIN")
    await admin.execute("CREATE DATABASE rented OWNER tenant")
    url = with_database(settings.database_url, "rented").replace("sayso@", "tenant@")
    rented = settings.model_copy(update={"database_url": url, "stream_prefix": "rented"})
    async with run_product(rented) as product:
        await product.pool.execute("CREATE TABLE orders (id int PRIMARY KEY, item text)")
        theirs = await product.pool.fetchval("SELECT pg_relation_filenode('orders')")
        await product.say("note: The safe word is drumhallow")
        assert "write-ahead log" in (await erase(product, 1))["companion_message"]
        report = (await product.http.delete("/v1/engagements/main")).json()
        assert "write-ahead log" in report["left"][0]
        await compacted(product)
        assert await product.pool.fetchval("SELECT pg_relation_filenode('orders')") == theirs
    await admin.execute("CHECKPOINT")
    await admin.close()
    assert [path for path in files_with(settings, "drumhallow") if "pg_wal" not in path] == []


async def test_a_server_that_cannot_write_is_named_at_once(folder, monkeypatch):
    async with run_product(folder[1]) as product:
        await product.say("note: The hatch word is pellucine", "boat")
        full = "DO $$ BEGIN RAISE 'no space' USING ERRCODE = 'disk_full'; END $$"
        with monkeypatch.context() as patch:
            patch.setattr(database, "_TRY_WRITING", full)
            refused = await product.http.delete("/v1/engagements/boat/assertions/1")
        assert (refused.status_code, "disk is full" in refused.json()["message"]) == (503, True)
        assert (await product.memory("boat"))[1]["state"] == "held"
