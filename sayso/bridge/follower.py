"""Puts one socket's replies in order, once each, filling gaps from PostgreSQL."""

import asyncio
from collections import deque
from contextlib import suppress

from sayso.bridge.context import Visit
from sayso.schemas.replies import ErasureNotice
from sayso.store import engagements, replies
from sayso.store.database import Pool, is_outage

BUFFERED_CHARS = 256 * 1024
"""Beyond this a slow socket's replies are dropped, and read back from PostgreSQL in their turn."""
PAGE = 50
GAP_SECONDS = 0.1
NEVER = 2**62


class Follower:
    def __init__(self, pool: Pool, visit: Visit, after: int) -> None:
        self.token_id = visit.caller.id
        self.engagement = visit.name if visit.engagement_id else None
        self.dismissed = asyncio.Event()
        self._pool = pool
        self._visit = visit
        # A narrow token hears no conversation: it is sent only the replies that it is owed.
        self._start = self._sent = self._latest = NEVER if visit.caller.narrow else after
        self._early: dict[int, str] = {}
        self._buffered = 0
        self._page = 1
        self._owed: deque[int] = deque()
        self._erased_in: set[str] = set()
        self._asides: list[str] = []
        self._news = asyncio.Event()

    def offer(self, seq: int, turn_id: str, frame: str) -> None:
        # An agent's replies are read from the record, which withholds secrets from it.
        wanted = seq > self._sent and seq not in self._early and not self._visit.caller.agent
        if wanted and self._buffered < BUFFERED_CHARS:
            self._early[seq] = frame
            self._buffered += len(frame)
        self.reaches(seq)

    def reaches(self, seq: int) -> None:
        self._latest = max(self._latest, seq)
        if seq > self._sent or self._owed:
            self._news.set()

    def forget(self, engagement: str) -> None:
        self._early, self._buffered = {}, 0
        if not self._visit.caller.narrow:
            self._erased_in.add(engagement)
            self._news.set()

    def dismiss(self) -> None:
        self.dismissed.set()

    def aside(self, frame: str) -> None:
        """A frame that is outside the order of replies. The caller bounds how many wait."""
        self._asides.append(frame)
        self._news.set()

    def owe(self, seq: int) -> None:
        """The socket sent this turn, so it gets the reply even if that is from before its start."""
        if seq <= self._start and seq not in self._owed:
            self._owed.append(seq)

    async def next(self) -> tuple[list[str], list[str]]:
        """Waits for something to send: asides, and replies."""
        while True:
            self._news.clear()
            due = self._take() or ([] if self._asides else await self._fetch())
            while self._erased_in:
                due.append(ErasureNotice(engagement=self._erased_in.pop()).model_dump_json())
            if due or self._asides:
                asides, self._asides = self._asides, []
                return asides, due
            # A later reply can be stored before the one that is due.
            with suppress(TimeoutError):
                async with asyncio.timeout(GAP_SECONDS if self._latest > self._sent else None):
                    await self._news.wait()

    def _take(self) -> list[str]:
        frames = []
        while not self._owed and (frame := self._early.pop(self._sent + 1, None)) is not None:
            self._sent += 1
            self._buffered -= len(frame)
            frames.append(frame)
        return frames

    async def _fetch(self) -> list[str]:
        if self._owed:
            if frames := await self._stored(self._owed[0] - 1, 1):
                self._owed.popleft()
            return frames
        if self._latest <= self._sent:
            return []
        frames = await self._stored(self._sent, self._page)
        self._page = min(PAGE, 2 * len(frames) or 1)  # long replies are asked for a few at a time
        for _ in frames:
            self._sent += 1
            self._buffered -= len(self._early.pop(self._sent, ""))
        return frames

    async def _stored(self, after: int, limit: int) -> list[str]:
        try:
            return await stored_frames(self._pool, self._visit, after, limit)
        except Exception as error:
            if not is_outage(error):
                raise
            return []


async def stored_frames(pool: Pool, visit: Visit, after: int, limit: int) -> list[str]:
    found = visit.engagement_id or await engagements.find(pool, visit.caller.operator, visit.name)
    stored = await replies.fetch(
        pool, found or 0, after, limit, max_bytes=BUFFERED_CHARS, for_agent=bool(visit.caller.agent)
    )
    return [reply.model_dump_json() for reply in stored]
