"""Connections to PostgreSQL. Every one is made here."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from typing import TYPE_CHECKING, Any, TypeAlias, cast
from weakref import WeakSet

import asyncpg
from asyncpg.pool import PoolConnectionProxy

from sayso.errors import SaysoError
from sayso.store.urls import target_of
from sayso.tasks import cancel

log = logging.getLogger(__name__)

if TYPE_CHECKING:
    Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
    Session: TypeAlias = asyncpg.Connection[asyncpg.Record]
    Connection: TypeAlias = Session | PoolConnectionProxy[asyncpg.Record]
else:
    Pool = asyncpg.Pool
    Session = asyncpg.Connection
    Connection = Session | PoolConnectionProxy
Database: TypeAlias = Pool | Connection

BY_KEY = {
    # The pipeline's queries are all look-ups by key. A plan made while a table was still small
    # would otherwise go on scanning it, and planning anew would cost more than running.
    "enable_seqscan": "off",
    "enable_bitmapscan": "off",
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "plan_cache_mode": "force_generic_plan",
}
IDLE_SECONDS = 10
SERVING = {
    # A paused process must not keep its engagements, or the search index, locked.
    "idle_in_transaction_session_timeout": f"{IDLE_SECONDS}s",
    "application_name": "sayso serving",
}
SILENT_SECONDS = 5
"""When a connection has been in use this long, the server is asked if it is still working on it."""
POOLER_IDLE_SECONDS = 3
"""A session pooler has few connections to give, so unused ones go back soon."""

OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,  # on a connection that received PostgreSQL's shutdown notice
    # During a failover, the address can lead to a standby or to a server that is not yet set up.
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.InvalidAuthorizationSpecificationError,
    asyncpg.InvalidCatalogNameError,
)
_OWN_FAULTS = (
    ValueError,  # an argument that asyncpg cannot encode, which is an InterfaceError too
    asyncpg.QueryCanceledError,  # statement_timeout
    asyncpg.ConfigurationLimitExceededError,  # temp_file_limit
)

# With so little memory the series spills to a file, which takes free space on the disk.
_TRY_WRITING = """
DELETE FROM outbox WHERE false;
SET LOCAL work_mem = '64kB';
SELECT count(*) FROM generate_series(1, 5000)
"""
_READ_ONLY = "in_hot_standby", "default_transaction_read_only"
_WORKING = """
SELECT application_name FROM pg_stat_activity
WHERE application_name = ANY($1::text[])
  AND (state <> 'idle' OR state_change > now() - $2::interval)
"""

_pooled: set[str] = set()


class _Session(Session):
    name = ""
    """Its application_name, which is unique, and which a pooler passes on to the server."""
    taken_at: float | None = None

    def take(self) -> None:
        self.taken_at = time.monotonic()


class _PooledSession(_Session):
    """A pooler may give each transaction another session, so settings last for one transaction."""

    settings = ""

    async def execute(self, query: str, *args: object, timeout: float | None = None) -> str:
        if query.startswith("BEGIN"):
            query += f";{self.settings}"
        return await super().execute(query, *args, timeout=timeout)


def is_pooled(url: str) -> bool:
    """Whether the URL leads to a pooler, such as PgBouncer. Known after the first connection."""
    return url in _pooled


def is_outage(error: BaseException) -> bool:
    """The server is at fault, not the work: trying again later can succeed."""
    return isinstance(error, OUTAGES) and not isinstance(error, _OWN_FAULTS)


async def try_writing(db: Database) -> None:
    """Raises if the server is away, read-only or out of disk. It changes nothing."""
    with suppress(asyncpg.ConfigurationLimitExceededError):
        await db.execute(_TRY_WRITING)


async def connect(url: str, session: Mapping[str, str] | None = None) -> Session:
    """One connection, or an error for the person who gave the URL."""
    try:
        return await _connect(url, session)
    except (*OUTAGES, ValueError, asyncpg.PostgresError) as error:
        cause = str(error).partition("\n")[0] or "timed out, or a pooler's pool is used up"
        raise SaysoError(f"cannot reach PostgreSQL ({cause}); check SAYSO_DATABASE_URL") from error


@asynccontextmanager
async def open_pool(
    url: str, session: Mapping[str, str] | None = None, *, size: int = 10
) -> AsyncIterator[Pool]:
    connections: WeakSet[_Session] = WeakSet()

    async def another(*_: Any, **__: Any) -> Session:
        connections.add(db := await _connect(url, session))
        return db

    async def taken(db: Any) -> None:
        db.take()

    pool = await asyncpg.create_pool(
        connect=another,
        init_size=0,
        min_size=0,  # with a floor, asyncpg logs every failed attempt to refill it during an outage
        max_size=size,
        max_inactive_connection_lifetime=POOLER_IDLE_SECONDS if is_pooled(url) else 300,
        setup=taken,
        reset=_given_back,
    )
    watching = asyncio.create_task(_watch_for_silence(url, connections))
    try:
        yield pool
    finally:
        pool.terminate()
        await cancel(watching)


@asynccontextmanager
async def one_moment(pool: Pool) -> AsyncIterator[Connection]:
    """For reads that must agree with each other."""
    async with pool.acquire() as db, db.transaction(isolation="repeatable_read", readonly=True):
        yield db


async def _connect(url: str, session: Mapping[str, str] | None) -> _Session:
    dsn, timeout = target_of(url)
    settings = {"jit": "off", **(session or {})}
    name = f"{settings.pop('application_name', 'sayso')} {secrets.token_hex(6)}"
    options: dict[str, Any] = {"timeout": timeout, "server_settings": {"application_name": name}}
    db: Any
    if not is_pooled(url):
        db = await asyncpg.connect(dsn, connection_class=_Session, **options)
        # A pooler refuses start-up parameters that it does not know, and makes up its process id.
        sets = ", ".join(f"set_config('{key}', '{to}', false)" for key, to in settings.items())
        try:
            unless_pooled = f"SELECT {sets} WHERE pg_backend_pid() = {db.get_server_pid()}"
            if await db.execute(unless_pooled, timeout=timeout) == "SELECT 0":
                _pooled.add(url)
                await db.close(timeout=timeout)
        except BaseException:
            db.terminate()
            raise
        if not db.is_closed():
            db.name = name
            return cast(_Session, db)
    db = await asyncpg.connect(
        dsn, connection_class=_PooledSession, statement_cache_size=0, **options
    )
    db.name = name
    db.settings = ";".join(f"SET LOCAL {key} = '{value}'" for key, value in settings.items())
    return cast(_Session, db)


async def _given_back(db: Any) -> None:
    """In place of asyncpg's reset, which costs a round trip: nothing may leave session state."""
    db.taken_at = None
    # After a failover only a new connection finds the new primary.
    reported = db.get_settings()
    if any(getattr(reported, name, None) == "on" for name in _READ_ONLY):
        db.terminate()


async def _watch_for_silence(url: str, connections: WeakSet[_Session]) -> None:
    """A timeout cannot tell a dead connection from a slow statement, but the server can."""
    while True:
        await asyncio.sleep(SILENT_SECONDS / 2)
        since = time.monotonic() - SILENT_SECONDS
        if not (names := [db.name for db in connections if _taken_before(db, since)]):
            continue
        try:
            asking = await _connect(url, None)
            try:
                lately = timedelta(seconds=SILENT_SECONDS)
                rows = await asking.fetch(_WORKING, names, lately, timeout=SILENT_SECONDS)
            finally:
                asking.terminate()
        except (*OUTAGES, asyncpg.PostgresError) as error:
            log.warning("PostgreSQL does not answer", extra={"error": type(error).__name__})
            continue
        working = {row[0] for row in rows}
        if silent := [c for c in connections if _taken_before(c, since) and c.name not in working]:
            log.warning("closed silent connections to PostgreSQL", extra={"count": len(silent)})
            # Whatever silenced those has probably silenced the unused ones too.
            for db in (*silent, *(db for db in connections if db.taken_at is None)):
                db.terminate()


def _taken_before(db: _Session, moment: float) -> bool:
    return db.taken_at is not None and db.taken_at < moment and not db.is_closed()
