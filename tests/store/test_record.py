import asyncio

import asyncpg
import pytest

from sayso.errors import SaysoError
from sayso.store import migrate
from tests.support.product import with_database

RECORD = ("turns", "steps", "versions", "briefs", "replies")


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


@pytest.mark.parametrize(
    ("changes", "constraint"),
    [
        (
            '{"version": 2, "was_revision_of": 1, "state": "committed", "actor_kind": "agent",'
            ' "authority": [1, 1, 1]}',
            "only_humans_decide",
        ),
        ('{"number": 2, "state": "committed"}', "held_first"),
        ('{"number": 2, "actor_kind": "companion"}', "unasked_needs_grant"),
        ('{"version": 2}', "linked"),
    ],
)
async def test_the_database_refuses_a_row_that_breaks_a_promise(product, changes, constraint):
    await product.say("note: the gate is locked")
    with pytest.raises(asyncpg.CheckViolationError, match=constraint):
        await product.pool.execute(
            "INSERT INTO versions SELECT (json_populate_record(v, $1)).* FROM versions v", changes
        )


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
