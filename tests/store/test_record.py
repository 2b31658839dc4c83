import asyncio

import asyncpg
import pytest

from sayso.errors import SaysoError
from sayso.store import migrate
from tests.support.product import with_database

RECORD = ("turns", "steps", "versions", "briefs", "replies", "redactions")


async def test_the_database_refuses_to_alter_the_record(product):
    await product.say("note: the gate is locked")
    for table in RECORD:
        for statement in (
            f"UPDATE {table} SET seq = 9",
            f"DELETE FROM {table}",
            f"TRUNCATE {table}",
        ):
            with pytest.raises(asyncpg.IntegrityConstraintViolationError, match="append-only"):
                await product.pool.execute(statement)


BROKEN_PROMISES = {
    "only_humans_decide": '{"version": 2, "was_revision_of": 1, "state": "committed",'
    ' "actor_kind": "agent", "authority": [1, 1, 1]}',
    "held_first": '{"number": 2, "state": "committed"}',
    "unasked_needs_grant": '{"number": 2, "actor_kind": "companion"}',
    "linked": '{"version": 2}',
}


async def test_the_database_refuses_a_row_that_breaks_a_promise(product):
    await product.say("note: the gate is locked")
    insert = "INSERT INTO versions SELECT (json_populate_record(v, $1)).* FROM versions v"
    for constraint, changes in BROKEN_PROMISES.items():
        with pytest.raises(asyncpg.CheckViolationError, match=constraint):
            await product.pool.execute(insert, changes)


async def test_an_upgrade_that_is_cut_off_leaves_nothing_half_done(servers, admin, monkeypatch):
    await admin.execute("CREATE DATABASE cut_off")
    url, scripts = with_database(servers.database, "cut_off"), migrate.shipped()
    killed = {"9999.sql": "SELECT pg_terminate_backend(pg_backend_pid())"}
    with monkeypatch.context() as patch:
        patch.setattr(migrate, "shipped", lambda: dict(list(scripts.items())[:2]))
        await migrate.migrate(url)
        patch.setattr(migrate, "shipped", lambda: scripts | killed)
        with pytest.raises(SaysoError, match="cut short"):
            await migrate.migrate(url)
    db = await asyncpg.connect(url)
    assert await db.fetchval("SELECT to_regclass('redactions')") is None
    await migrate.migrate(url)
    assert await db.fetchval("SELECT count(*) FROM migrations") == len(scripts)
    await db.close()


async def test_a_process_stops_when_a_newer_release_upgrades_under_it(pool, monkeypatch):
    monkeypatch.setattr(migrate, "WATCH_SECONDS", 0.01)
    watching = asyncio.create_task(migrate.watch(pool))
    await pool.execute("INSERT INTO migrations VALUES ('9999_later.sql', '')")
    with pytest.raises(SaysoError, match="newer Sayso"):
        await watching


async def test_processes_that_start_together_migrate_once(servers, admin):
    await admin.execute("CREATE DATABASE together")
    url = with_database(servers.database, "together")
    await asyncio.gather(*(migrate.migrate(url) for _ in range(3)))
    db = await asyncpg.connect(url)
    assert await db.fetchval("SELECT count(*) FROM migrations") == len(migrate.shipped())
    await db.close()


@pytest.mark.parametrize(
    ("tampering", "cause"),
    [
        ("UPDATE migrations SET checksum = ''", "differs from the one applied"),
        ("INSERT INTO migrations VALUES ('9999_later.sql', '')", "newer Sayso"),
    ],
)
async def test_a_database_from_other_migrations_is_refused(settings, pool, tampering, cause):
    await pool.execute(tampering)
    with pytest.raises(SaysoError, match=cause):
        await migrate.migrate(settings.database_url)
