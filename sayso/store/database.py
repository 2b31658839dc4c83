"""Connections to PostgreSQL."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, TypeAlias

import asyncpg
from asyncpg.pool import PoolConnectionProxy

if TYPE_CHECKING:
    Pool: TypeAlias = asyncpg.Pool[asyncpg.Record]
    Connection: TypeAlias = asyncpg.Connection[asyncpg.Record] | PoolConnectionProxy[asyncpg.Record]
else:
    Pool = asyncpg.Pool
    Connection = asyncpg.Connection | PoolConnectionProxy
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
SERVING = {
    # A paused process must not keep its engagements, or the search index, locked.
    "idle_in_transaction_session_timeout": "10s",
}

OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,  # on a connection that has had a dying server's last words
)


def is_outage(error: BaseException) -> bool:
    """The server is at fault, not the work: trying again later can succeed."""
    # asyncpg reports an argument that it cannot encode as an InterfaceError and a ValueError.
    return isinstance(error, OUTAGES) and not isinstance(error, ValueError)


@asynccontextmanager
async def open_pool(
    url: str, session: Mapping[str, str] | None = None, *, size: int = 10
) -> AsyncIterator[Pool]:
    pool = await asyncpg.create_pool(
        url,
        init_size=1,
        min_size=0,  # with a floor, asyncpg logs every failed attempt to refill it during an outage
        max_size=size,
        reset=_keep_session,
        timeout=5,
        server_settings={"application_name": "sayso", "jit": "off", **(session or {})},
    )
    try:
        yield pool
    finally:
        pool.terminate()


async def _keep_session(_: Connection) -> None:
    """Saves a round trip on each release. Nothing may leave session state on a connection."""
