"""Erasing in Redis.

By now the words are gone from PostgreSQL, and cannot be looked for. So every entry for a turn of
the operator's that is already decided goes, which is harmless to repeat after a crash.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Self

from redis.exceptions import ResponseError

from sayso.erasing.queries import query
from sayso.outbox import streams
from sayso.outbox.streams import FIELD, GROUP, Streams
from sayso.schemas.base import VERBS
from sayso.schemas.members import member_of
from sayso.store import codec
from sayso.store.codec import Document
from sayso.store.database import Pool
from sayso.store.results import Decided

PAGE = 500
PENDING = 100_000
PATIENCE_SECONDS = 10.0
"""For batches that are under way. A worker that takes longer has died, or is paused."""
LATER_SECONDS = (1, 2, 4, 8, 16, 32, 64)
"""Pauses between further looks, for what a paused worker publishes when it wakes."""


@dataclass
class Scrub:
    """Of the streams, for one erasure."""

    pool: Pool
    redis: Streams
    erasure: Decided
    applied: dict[int | str, int]
    """By id and by name, how far each of the operator's engagements had got."""
    senders: set[str]
    """The operator, and everyone who has spoken in one of their engagements."""
    _read_to: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    async def begin(cls, pool: Pool, redis: Streams, erasure: Decided) -> Self:
        """Returns once no entry has the words."""
        progress = "SELECT id, name, applied FROM engagements WHERE operator = $1"
        rows = await pool.fetch(progress, erasure.operator)
        clients = await pool.fetch(query("members_clients"), [row[0] for row in rows])
        senders = {erasure.operator, *filter(None, (member_of(row[0]) for row in clients))}
        scrub = cls(pool, redis, erasure, {key: row[2] for row in rows for key in row[:2]}, senders)
        await scrub._let_replies_out()
        await scrub._turns()
        await scrub._outputs()
        return scrub

    async def keep_watch(self) -> None:
        for seconds in LATER_SECONDS:
            await asyncio.sleep(seconds)
            await self._outputs()

    async def _let_replies_out(self) -> None:
        """A reply that read the words just before they were erased may not be published yet."""
        key, awaited = self.redis.key(streams.RESULTS), set()
        if pending := await _pending(self.redis, streams.RESULTS):
            async for entry_id, result in _entries(self.redis, key, min(pending, key=_order)):
                # An erasure's own reply is worded only after its scrub.
                if self._is_theirs(result) and '"type":"erased"' not in codec.dumps(result):
                    awaited.add(entry_id)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (awaited := awaited & pending) and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
            pending = await _pending(self.redis, streams.RESULTS)

    async def _turns(self) -> None:
        """Those that admission is done with, and any others that repeat an erased turn."""
        key, waiting = self.redis.key(streams.TURNS), {}
        delivered = await _last_delivered(self.redis, streams.TURNS)
        pending = await _pending(self.redis, streams.TURNS)

        def is_done(entry_id: bytes, turn: Document) -> bool:
            if str(turn.get("operator")) not in self.senders:
                return False
            if entry_id in pending or _order(entry_id) > delivered:
                waiting[entry_id] = str(turn.get("turn_id")).replace("\0", "")
            return entry_id not in waiting

        await _delete(self.redis, key, is_done)
        sent = self.erasure.operator, list(waiting.values())
        erased = await self.pool.fetchval(query("erased_turns"), *sent)
        if repeats := [entry_id for entry_id, turn_id in waiting.items() if turn_id in erased]:
            await self.redis.redis.xdel(key, *repeats)

    async def _outputs(self) -> None:
        for stream in (*map(streams.intents, VERBS), streams.REPLIES):
            key, start = self.redis.key(stream), self._read_to.get(stream, b"-")
            self._read_to[stream] = await _delete(self.redis, key, self._may_have_words, start)

    def _may_have_words(self, _: bytes, entry: Document) -> bool:
        match entry:
            case {"engagement_id": int(own), "seq": int(seq)}:
                return bool(seq <= self.applied.get(own, 0))
            case {"engagement": str(name), "reply": {"seq": int(seq)}} if self._is_theirs(entry):
                its_own = (name, seq) == (self.erasure.engagement, self.erasure.seq)
                return not its_own and bool(seq <= self.applied.get(name, 0))
        return False

    def _is_theirs(self, entry: Document) -> bool:
        return entry.get("operator") == self.erasure.operator


async def drop_resent(redis: Streams, turns: Collection[tuple[str, str]]) -> None:
    """For admission, which has entries in hand that repeat these erased (operator, turn_id)."""

    def is_resent(_: bytes, entry: Document) -> bool:
        return any((entry.get("operator"), entry.get("turn_id")) == turn for turn in turns)

    start = min(await _pending(redis, streams.TURNS), key=_order, default=b"-")
    await _delete(redis, redis.key(streams.TURNS), is_resent, start)


async def _delete(
    redis: Streams, key: str, goes: Callable[[bytes, Document], bool], start: bytes = b"-"
) -> bytes:
    """Gives the id of the last entry that it read."""
    going = []
    async for entry_id, entry in _entries(redis, key, start):
        start = entry_id
        if goes(entry_id, entry):
            going.append(entry_id)
    for at in range(0, len(going), PAGE):
        await redis.redis.xdel(key, *going[at : at + PAGE])
    return start


async def _entries(redis: Streams, key: str, start: bytes) -> AsyncIterator[tuple[bytes, Document]]:
    """Only as far as the stream goes now: a busy one would never end."""
    latest: Any = await redis.redis.xrevrange(key, count=1)
    while latest and (page := await redis.redis.xrange(key, start, latest[0][0], PAGE)):
        entries: Any = page
        for entry_id, fields in entries:
            try:
                entry = dict(codec.loads(fields.get(FIELD, b"")))
            except (ValueError, TypeError):
                entry = {}
            yield entry_id, entry
        start = b"(" + entries[-1][0]


async def _pending(redis: Streams, stream: str) -> set[bytes]:
    try:
        rows: Any = await redis.redis.xpending_range(redis.key(stream), GROUP, "-", "+", PENDING)
    except ResponseError:  # no such stream or group
        return set()
    return {row["message_id"] for row in rows}


async def _last_delivered(redis: Streams, stream: str) -> tuple[int, int]:
    try:
        groups: Any = await redis.redis.xinfo_groups(redis.key(stream))
    except ResponseError:
        groups = []
    ours = (group["last-delivered-id"] for group in groups if group["name"] == GROUP.encode())
    return _order(next(ours, b"0-0"))


def _order(entry_id: bytes) -> tuple[int, int]:
    milliseconds, _, count = entry_id.partition(b"-")
    return int(milliseconds), int(count)
