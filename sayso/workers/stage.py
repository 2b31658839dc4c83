"""What every stream worker does around its own work: validate, retry, give up, acknowledge."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from sayso import metrics
from sayso.logs import describe
from sayso.outbox.outages import patiently
from sayso.outbox.streams import GROUP, Message, Streams
from sayso.retrying import back_off
from sayso.schemas.problems import explain
from sayso.store import dead_letters
from sayso.store.database import Pool
from sayso.store.sql import sql
from sayso.tasks import cancel

log = logging.getLogger(__name__)

ATTEMPTS = 3
REMEMBERED = 10_000
LONGEST_LEASE_SECONDS = 60
"""A worker that takes longer over an entry is hung, though its process lives."""
_TURN = "SELECT engagement_id, seq, turn_id FROM turns WHERE engagement_id = $1 AND seq = $2"

In = TypeVar("In", bound=BaseModel)

Entry = tuple[bytes, bytes]
"""Its id in the stream, and its body."""
Work = Callable[[Sequence[In]], Awaitable["Handled[In]"]]


@dataclass(slots=True)
class Handled(Generic[In]):
    messages: list[Message] = field(default_factory=list)
    aside: list[tuple[Work[In], Sequence[In]]] = field(default_factory=list)
    """Slow entries, with the work that finishes them while the stream's next batches go on."""
    left: list[In] = field(default_factory=list)
    """Entries that are not acknowledged, so that the sweeper brings them back."""


class Stage(ABC, Generic[In]):
    def __init__(self, stream: str, model: type[In], pool: Pool, redis: Streams) -> None:
        self.stream = stream
        self._model = model
        self._pool = pool
        self._streams = redis
        self._seconds = metrics.STAGE_SECONDS.labels(stream)
        self._entries = metrics.ENTRIES.labels(stream)
        self._buried: deque[bytes] = deque(maxlen=REMEMBERED)
        self._held_since: dict[Entry, float] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    @abstractmethod
    async def handle(self, batch: Sequence[In]) -> Handled[In]:
        """All or nothing, and harmless to repeat."""

    async def give_up(self, entry: In) -> list[Message]:
        """Ends the turn of an entry that has used up its attempts."""
        return []

    async def consume(self, entries: Sequence[Entry]) -> None:
        began, batch, origins, dropped = time.monotonic(), [], {}, []
        in_hand = {body for _, body in self._held_since}
        for entry_id, body in entries:
            try:
                if body not in in_hand:
                    batch.append(entry := self._model.model_validate_json(body))
                    origins[id(entry)] = entry_id, body
                    continue
            except ValidationError as error:
                await self._bury(body, f"malformed: {explain(error)}", {})
            dropped.append(entry_id)
        await self._acknowledge([], dropped)
        if batch:
            self._held_since |= dict.fromkeys(origins.values(), began)
            await self._finish(self.handle, batch, origins)
        self._seconds.observe(time.monotonic() - began)
        self._entries.inc(len(entries))

    async def renew_leases(self, consumer: str, older_than: float) -> None:
        """The sweeper takes back the entries that a worker stops renewing."""
        now = time.monotonic()
        slow: list[Any] = [
            entry_id
            for (entry_id, _), since in self._held_since.items()
            if older_than <= now - since < LONGEST_LEASE_SECONDS
        ]
        if slow:
            key = self._streams.key(self.stream)
            await self._streams.redis.xclaim(key, GROUP, consumer, 0, slow, justid=True)

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def aclose(self) -> None:
        await cancel(*self._tasks)

    async def _finish(self, work: Work[In], batch: Sequence[In], origins: dict[int, Entry]) -> None:
        """`origins` has the stream entry of each member of the batch, by its `id()`."""
        try:
            handled = await self._run_or_split(work, batch)
            for later, slow in handled.aside:
                self.spawn(self._finish(later, slow, {id(e): origins.pop(id(e)) for e in slow}))
            left = set(map(id, handled.left))
            done = [entry_id for key, (entry_id, _) in origins.items() if key not in left]
            await self._acknowledge(handled.messages, done)
        except Exception:
            log.exception("left for the sweeper", extra={"stream": self.stream})
        finally:
            for origin in origins.values():
                self._held_since.pop(origin, None)

    async def _acknowledge(self, messages: Sequence[Message], done: Sequence[bytes]) -> None:
        await patiently(lambda: self._streams.publish(messages, source=self.stream, done=done))

    async def _run_or_split(self, work: Work[In], batch: Sequence[In]) -> Handled[In]:
        """Halves a failing batch until the bad entry is alone, so that it holds up no other."""
        if len(batch) == 1:
            return await self._run_alone(work, batch[0])
        try:
            return await patiently(lambda: work(batch))
        except Exception:
            log.debug("splitting a batch", extra={"stream": self.stream}, exc_info=True)
        one = await self._run_or_split(work, batch[: len(batch) // 2])
        two = await self._run_or_split(work, batch[len(batch) // 2 :])
        return Handled(one.messages + two.messages, one.aside + two.aside, one.left + two.left)

    async def _run_alone(self, work: Work[In], entry: In) -> Handled[In]:
        attempts = 0
        while attempts < ATTEMPTS:
            if attempts:
                await back_off(attempts)
            try:
                return await patiently(lambda: work([entry]))
            except Exception as error:
                reason, where = describe(error), await self._whereabouts(entry)
                attempts = max(attempts + 1, await self._count_attempt(where))
                extra = {"stream": self.stream, "attempt": attempts, **where}
                log.warning("an attempt failed", extra=extra, exc_info=True)
        await self._bury(entry.model_dump_json().encode(), reason, where)
        try:
            return Handled(await patiently(lambda: self.give_up(entry)))
        except Exception:
            log.exception("left for the sweeper", extra={"stream": self.stream, **where})
            return Handled()

    async def _count_attempt(self, where: dict[str, Any]) -> int:
        """How many attempts an admitted turn has failed on this stream, in any process."""
        turn = where.get("engagement_id"), where.get("seq"), self.stream
        return await patiently(lambda: self._pool.fetchval(sql("count_attempt"), *turn)) or 0

    async def _whereabouts(self, entry: In) -> dict[str, Any]:
        """Which turn a failing entry is about, if the record has that turn."""
        fields = dict(entry)
        place = fields.get("engagement_id", -1), fields.get("seq", -1)
        possible = all(0 <= number < 2**63 for number in place)
        row = await patiently(lambda: self._pool.fetchrow(_TURN, *place)) if possible else None
        return dict(row) if row else {"turn_id": fields.get("turn_id")}

    async def _bury(self, body: bytes, reason: str, where: dict[str, Any]) -> None:
        # The sweeper keeps sending a result that has no reply. One dead letter is enough.
        if (digest := sha256(body).digest()) in self._buried:
            return
        log.error("dead letter", extra={"stream": self.stream, **where})
        place = where.get("engagement_id"), where.get("seq")
        await patiently(lambda: dead_letters.add(self._pool, self.stream, reason, body, *place))
        self._buried.append(digest)
