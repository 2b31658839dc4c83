"""Carries committed outbox rows to their streams, at least once."""

import asyncio
import logging
from collections.abc import Sequence
from datetime import timedelta

from sayso.outbox.outages import repeat
from sayso.outbox.streams import Message, Streams
from sayso.store.database import Pool
from sayso.store.sql import sql
from sayso.tasks import together

log = logging.getLogger(__name__)

BATCH = 1000
POLL_SECONDS = 0.5
LEFT_BEHIND = timedelta(seconds=1)


class Relay:
    """Each process hands its own relay the rows that it has just committed, so they need not be
    read back. A slow poll takes the rows that were left behind: their writer died, or Redis was
    away. NOTIFY would serve too, but would make all the writers' commits queue behind one lock.
    """

    def __init__(self, pool: Pool, streams: Streams) -> None:
        self._pool = pool
        self._streams = streams
        self._ids: list[int] = []
        self._messages: list[Message] = []
        self._published: list[int] = []
        self._due = asyncio.Event()

    def carry(self, ids: Sequence[int], messages: Sequence[Message]) -> None:
        """Only for rows whose transaction has committed."""
        self._ids += ids
        self._messages += messages
        self._due.set()

    async def run(self) -> None:
        await together(self._publish(), repeat(self._poll, POLL_SECONDS))

    async def _publish(self) -> None:
        while True:
            await self._due.wait()
            self._due.clear()
            ids, messages, self._ids, self._messages = self._ids, self._messages, [], []
            try:
                await self._streams.publish(messages)
                self._published += ids
            except Exception:
                log.debug("left in the outbox, for the poll", exc_info=True)

    async def _poll(self) -> None:
        """Deletes the rows that were published, and publishes those that were left behind."""
        while True:
            published, self._published = self._published, []
            async with self._pool.acquire() as db, db.transaction():
                rows = await db.fetch(sql("take_outbox"), published, LEFT_BEHIND, BATCH)
                await self._streams.publish([Message(*row) for row in rows])
            if len(rows) < BATCH:
                return
