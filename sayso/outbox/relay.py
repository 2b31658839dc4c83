"""Carries committed outbox rows to their streams, at least once."""

import asyncio
import logging
from contextlib import suppress

from sayso.outbox.streams import Message, Streams
from sayso.store.database import Pool
from sayso.store.sql import sql

log = logging.getLogger(__name__)

BATCH = 1000
POLL_SECONDS = 1.0


class Relay:
    """Woken by its own process's commits; NOTIFY would serialise every writer's transaction.

    The slow poll is for rows whose writer died before its relay had taken them.
    """

    def __init__(self, pool: Pool, streams: Streams) -> None:
        self._pool = pool
        self._streams = streams
        self._due = asyncio.Event()

    def wake(self) -> None:
        self._due.set()

    async def run(self) -> None:
        failing = False
        while True:
            self._due.clear()
            try:
                while await self._carry() == BATCH:
                    pass
                failing = False
            except Exception:
                if not failing:
                    log.warning("the relay is waiting for a server", exc_info=True)
                failing = True
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS / 4 if failing else POLL_SECONDS):
                    await self._due.wait()

    async def _carry(self) -> int:
        async with self._pool.acquire() as db, db.transaction():
            rows = await db.fetch(sql("take_outbox"), BATCH)
            await self._streams.publish([Message(*row) for row in rows])
        return len(rows)
