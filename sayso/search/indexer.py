"""The role `indexer`: keeps the search index up to date, in the time that turns leave over."""

import asyncio
import logging
import os
import sys
import threading
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import suppress

from asyncpg import Record

from sayso.models.embedding import Embedder
from sayso.models.files import Arriving
from sayso.search.filing import EMBEDDED_AT_ONCE, file_vectors, file_words
from sayso.search.shelves import query, transaction
from sayso.store.database import Connection, Pool

log = logging.getLogger(__name__)

FILED_AT_ONCE = 250
EMBEDDED_WHILE_TALKING = 8
BUSY_TURNS = 16
BUSY_SECONDS = 1.0
AFTER_WORDS_SECONDS, AFTER_VECTORS_SECONDS = 0.4, 0.75
"""The pause after a full batch, if a turn has come since the batch before."""
IDLE_SECONDS = 0.2
RETRY_SECONDS = 1.0
EXTEND_SECONDS = 60.0
BEFORE_EVERY_SHELF = -(2**63)


async def run_indexer(pool: Pool, embedder: Arriving[Embedder]) -> None:
    """Runs until cancelled."""
    thread = ThreadPoolExecutor(1, "indexer", initializer=_lower_priority)
    indexer = Indexer(pool, embedder, thread)
    failing = False
    try:
        while True:
            try:
                pause = await indexer.work()
                failing = False
            except Exception as error:
                # Only the type is logged: PostgreSQL's messages can quote a note.
                if not failing:
                    log.warning("Indexing stopped (%s) and will be retried.", type(error).__name__)
                failing, pause = True, RETRY_SECONDS
            await asyncio.sleep(pause)
    finally:
        thread.shutdown(wait=False, cancel_futures=True)


def _lower_priority() -> None:
    # Only Linux gives each thread its own niceness.
    if sys.platform == "linux":
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)


class Indexer:
    """Each batch starts after the shelf where the last ended, so one import delays no one else."""

    def __init__(
        self, pool: Pool, embedder: Arriving[Embedder], thread: Executor | None = None
    ) -> None:
        self._pool = pool
        self._embedder = embedder
        self._thread = thread
        self._filed_to = self._embedded_to = BEFORE_EVERY_SHELF
        self._extend_at = 0.0
        self._activity: int | None = None

    async def work(self) -> float:
        """Do one batch, and say how many seconds to leave before the next."""
        if time.monotonic() >= self._extend_at:
            self._extend_at = time.monotonic() + EXTEND_SECONDS
            await self._pool.execute("SELECT recall_extend()")
        [(open_turns, vectors, activity, queued, unembedded)] = await self._pool.fetch(
            query("workload"), BUSY_TURNS
        )
        talking, self._activity = activity != self._activity, activity
        embedder = self._embedder() if vectors else None
        filed = await self._file_words(embedder) if queued else 0
        if open_turns >= BUSY_TURNS:
            return BUSY_SECONDS
        # Words come first: they make a whole import searchable in a fraction of the time.
        if filed:
            return AFTER_WORDS_SECONDS if talking else 0.0
        most = EMBEDDED_WHILE_TALKING if talking else EMBEDDED_AT_ONCE
        if embedder and unembedded and (embedded := await self._file_vectors(embedder, most)):
            return AFTER_VECTORS_SECONDS * embedded / most if talking else 0.0
        return IDLE_SECONDS

    async def _file_words(self, embedder: Embedder | None) -> int:
        async with transaction(self._pool) as connection:
            entries = await _next(connection, "queued_next", self._filed_to, FILED_AT_ONCE)
            await file_words(connection, entries, embedder)
        self._filed_to = entries[-1]["shelf"] if entries else BEFORE_EVERY_SHELF
        return len(entries)

    async def _file_vectors(self, embedder: Embedder, most: int) -> int:
        # Two indexers may embed the same batch. That wastes a little and harms nothing.
        async with transaction(self._pool) as connection:
            notes = await _next(connection, "unembedded_next", self._embedded_to, most)
        self._embedded_to = notes[-1]["shelf"] if notes else BEFORE_EVERY_SHELF
        return await file_vectors(self._pool, embedder, notes, self._thread) if notes else 0


async def _next(connection: Connection, name: str, after_shelf: int, limit: int) -> list[Record]:
    rows = await connection.fetch(query(name), after_shelf, limit)
    if rows or after_shelf == BEFORE_EVERY_SHELF:
        return rows
    return await connection.fetch(query(name), BEFORE_EVERY_SHELF, limit)
