"""Puts one socket's replies in order, once each, filling gaps from PostgreSQL."""

import asyncio
from contextlib import suppress

from sayso.store import engagements, replies
from sayso.store.database import Pool, is_outage

BUFFERED_CHARS = 256 * 1024
"""Beyond this a slow socket's replies are dropped, and read back from PostgreSQL in their turn."""
PAGE = 50
GAP_SECONDS = 0.1


class Follower:
    def __init__(self, pool: Pool, token_id: str, operator: str, name: str, after: int) -> None:
        self.token_id = token_id
        self.dismissed = False
        self._pool = pool
        self._engagement = operator, name
        self._sent = after
        self._latest = after
        self._early: dict[int, str] = {}
        self._buffered = 0
        self._asides: list[str] = []
        self._news = asyncio.Event()

    def offer(self, seq: int, turn_id: str, frame: str) -> None:
        if seq > self._sent and seq not in self._early and self._buffered < BUFFERED_CHARS:
            self._early[seq] = frame
            self._buffered += len(frame)
        self.reaches(seq)

    def reaches(self, seq: int) -> None:
        self._latest = max(self._latest, seq)
        if seq > self._sent:
            self._news.set()

    def dismiss(self) -> None:
        self.dismissed = True
        self._news.set()

    def aside(self, frame: str) -> None:
        """A frame that is outside the order of replies. The caller bounds how many wait."""
        self._asides.append(frame)
        self._news.set()

    async def next(self) -> tuple[list[str], list[str]]:
        """Waits for something to send: asides, and replies in order. Both empty once dismissed."""
        while not self.dismissed:
            self._news.clear()
            in_order = self._take()
            if not in_order and not self._asides and self._latest > self._sent:
                in_order = await self._fetch()
            if in_order or self._asides:
                asides, self._asides = self._asides, []
                return asides, in_order
            if self._latest > self._sent:  # a later reply was stored before the one that is due
                with suppress(TimeoutError):
                    async with asyncio.timeout(GAP_SECONDS):
                        await self._news.wait()
            else:
                await self._news.wait()
        return [], []

    async def stored(self, after: int, limit: int) -> list[str]:
        engagement_id = await engagements.find(self._pool, *self._engagement)
        found = await replies.fetch(self._pool, engagement_id or 0, after, limit)
        return [reply.model_dump_json() for reply in found]

    def _take(self) -> list[str]:
        frames = []
        while (frame := self._early.pop(self._sent + 1, None)) is not None:
            self._sent += 1
            self._buffered -= len(frame)
            frames.append(frame)
        return frames

    async def _fetch(self) -> list[str]:
        try:
            frames = await self.stored(self._sent, PAGE)
        except Exception as error:
            if not is_outage(error):
                raise
            return []
        for _ in frames:
            self._sent += 1
            self._buffered -= len(self._early.pop(self._sent, ""))
        return frames
