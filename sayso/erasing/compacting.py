"""Takes erased words out of PostgreSQL's files: dead rows, indexes, statistics and the WAL.

A plain VACUUM leaves a dead row's bytes in its page, so each table is rewritten. An erasure adds a
row to `compactions` in its own transaction, and the row goes only when all of this is done. Any
number of processes may work on it, and nothing here uses session state, which a pooler would lose.
"""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

import asyncpg

from sayso.erasing.queries import query
from sayso.errors import SaysoError
from sayso.logs import describe
from sayso.retrying import back_off
from sayso.settings import Settings
from sayso.store.database import SERVING, Connection, Pool, is_outage, open_pool
from sayso.store.migrate import shipped

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
REST_SECONDS = 5, 20
"""The least and most time between two compactions. Erasures made meanwhile share the next."""
PATIENCE_SECONDS = 10.0
"""How long an open snapshot or a lock is waited for, before the log names it."""
LONG_SECONDS = 3600.0


class HeldUp(SaysoError):
    """Its message names what PostgreSQL is keeping the words for."""


async def run(pool: Pool, url: str, settings: Settings) -> None:
    """Compacts whenever that is owed, until it is cancelled."""
    failures, started = 0, False
    try:
        while True:
            began, pause = time.monotonic(), POLL_SECONDS
            try:
                if await _is_owed(pool):
                    await compact(url, settings)
                    least, most = REST_SECONDS
                    pause = min(max(least, 4 * (time.monotonic() - began)), most)
                elif not started:
                    async with _connected(url) as db:
                        await _keep_no_statistics(db)
                failures, started = 0, True
            except Exception as error:
                if isinstance(error, HeldUp | asyncpg.PostgresError):
                    cause = str(error) if isinstance(error, HeldUp) else describe(error)
                    log.warning("erased words may still be on disk", extra={"cause": cause})
                elif not is_outage(error):
                    raise
                await back_off(failures := failures + 1, REST_SECONDS[1])
            await asyncio.sleep(pause)
    except asyncio.CancelledError:
        # A server that is stopped right after an erasure may not start again for a long time.
        with suppress(Exception):
            async with asyncio.timeout(2):
                if await _is_owed(pool):
                    await compact(url, settings)
        raise


async def compact(url: str, settings: Settings) -> None:
    """Does all that is owed by now."""
    async with _connected(url) as db:
        owed = await db.fetchval("SELECT ARRAY(SELECT id FROM compactions)")
        if not owed:
            return
        with suppress(OSError):  # Lines typed into `sayso chat` may have the words in any spelling.
            (settings.data_dir / "chat-history").unlink()
        columns = await _keep_no_statistics(db)
        # The planner needs statistics on these digests, so they are sampled anew.
        await db.execute("ANALYZE items (fingerprint, imported_as)", timeout=LONG_SECONDS)
        strays = set() if settings.database_url else await _stray_files(db)
        await _outwait_readers(db)
        for path in strays and strays & await _stray_files(db):
            # Whoever was making it has ended by now, so a crash left it. This empties it.
            await db.execute(await db.fetchval(_EMPTY_FILE, path))
        for table, key in {row["relname"]: row["key"] for row in columns if row["key"]}.items():
            await _rewrite(db, table, key, owed)
        await db.execute("VACUUM FULL pg_statistic", timeout=LONG_SECONDS)
        await _remove_wal(db)
        await db.execute("DELETE FROM compactions WHERE id = ANY($1)", owed)


_EMPTY_FILE = "SELECT format('COPY (SELECT WHERE false) TO %L', $1::text)"
_MARK_CLEAN = """
UPDATE compactions SET clean = clean || $1::text
WHERE id = ANY($2) AND $1 <> ALL(clean) RETURNING id
"""
_RECYCLED_SEGMENTS = """
SELECT count(*) FROM pg_ls_waldir()
WHERE name ~ '^[0-9A-F]{24}$' AND name > pg_walfile_name(pg_current_wal_insert_lsn())
  AND current_setting('wal_recycle') = 'off'
"""


async def _is_owed(pool: Pool) -> bool:
    return bool(await pool.fetchval("SELECT EXISTS (SELECT FROM compactions)"))


@asynccontextmanager
async def _connected(url: str) -> AsyncIterator[Connection]:
    """Watched like any that serves turns: gone silent, it would keep a table locked."""
    async with open_pool(url, SERVING | {"application_name": "sayso compacting"}, size=1) as pool:
        yield await pool.acquire()


async def _keep_no_statistics(db: Connection) -> list[asyncpg.Record]:
    """Stops the planner sampling words, and clears its samples. Gives the columns of words."""
    # Not every table in the schema: the database may be shared with another program.
    tables = re.findall(r"CREATE TABLE (?:IF NOT EXISTS )?(\w+)", "".join(shipped().values()))
    columns = await db.fetch(query("word_columns"), tables)
    for column in columns:
        if column["stop_sampling"]:
            await db.execute(column["stop_sampling"], timeout=PATIENCE_SECONDS)
    # Read again, since an ANALYZE may have been under way.
    for column in await db.fetch(query("word_columns"), tables):
        if column["sampled"] and db.get_server_version().major >= 18:
            await db.execute("SELECT pg_clear_attribute_stats($1, $2, $3, false)", *column[:3])
        elif column["sampled"]:
            with suppress(asyncpg.InsufficientPrivilegeError):
                clear = "DELETE FROM pg_statistic WHERE starelid = $1 AND staattnum = $2"
                await db.execute(clear, column["attrelid"], column["attnum"])
    return columns


async def _stray_files(db: Connection) -> set[str]:
    return {row[0] for row in await db.fetch(query("stray_files"))}


async def _outwait_readers(db: Connection) -> None:
    """Returns once every transaction and snapshot that is open now has ended."""
    now = await db.fetchval("SELECT pg_current_xact_id()")
    deadline = time.monotonic() + PATIENCE_SECONDS
    while reader := await db.fetchval(query("older_readers"), now):
        if time.monotonic() > deadline:
            raise HeldUp(f"PostgreSQL keeps old rows until {reader} ends")
        await asyncio.sleep(0.05)


async def _rewrite(db: Connection, table: str, key: str, owed: Sequence[int]) -> None:
    """With CLUSTER, because VACUUM FULL cannot run in a transaction."""
    try:
        async with db.transaction():
            await db.execute("SET LOCAL statement_timeout = 0")
            if not await db.fetchval(_MARK_CLEAN, table, owed, timeout=LONG_SECONDS):
                return
            # The first lock ends an autovacuum and stops no turn. Turns queue behind the second.
            await db.execute(
                f"""SET LOCAL lock_timeout = '5s'; LOCK {table} IN SHARE UPDATE EXCLUSIVE MODE;
                    SET LOCAL lock_timeout = '500ms'; CLUSTER {table} USING {key}""",
                timeout=LONG_SECONDS,
            )
    except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError):
        raise HeldUp(f"another session has a lock on the table {table}") from None
    await asyncio.sleep(0.02)  # for the turns that queued


async def _remove_wal(db: Connection) -> None:
    recycled = 0
    with suppress(asyncpg.InsufficientPrivilegeError):
        # Segments that were recycled while wal_recycle was on keep their old bytes until used.
        recycled = await db.fetchval(_RECYCLED_SEGMENTS)
    with suppress(asyncpg.InsufficientPrivilegeError):
        for _ in range(recycled + 1):
            # A switch does nothing in an empty segment, and an id makes a commit record.
            await db.execute("SELECT pg_current_xact_id()")
            await db.execute("SELECT pg_switch_wal()")
    with suppress(asyncpg.InsufficientPrivilegeError):
        await db.execute("CHECKPOINT", timeout=LONG_SECONDS)
