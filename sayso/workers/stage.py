"""What every stream worker does around its own work: validate, retry, give up, acknowledge."""

import asyncio
import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from pydantic import BaseModel, ValidationError

from sayso import metrics
from sayso.logs import describe
from sayso.outbox import streams
from sayso.outbox.streams import Message, Streams
from sayso.schemas.problems import explain
from sayso.store import database, dead_letters
from sayso.store.database import Pool

log = logging.getLogger(__name__)

ATTEMPTS = 3
OUTAGE_PAUSE_SECONDS = 0.2

In = TypeVar("In", bound=BaseModel)
T = TypeVar("T")


@dataclass(slots=True)
class Handled(Generic[In]):
    messages: list[Message] = field(default_factory=list)
    postponed: list[In] = field(default_factory=list)
    """Left unacknowledged, for the sweeper to bring back."""


class Stage(ABC, Generic[In]):
    def __init__(self, stream: str, model: type[In], pool: Pool, redis: Streams) -> None:
        self.stream = stream
        self._model = model
        self._pool = pool
        self._streams = redis
        self._seconds = metrics.STAGE_SECONDS.labels(stream)
        self._entries = metrics.ENTRIES.labels(stream)

    @abstractmethod
    async def handle(self, batch: Sequence[In]) -> Handled[In]:
        """All or nothing, and harmless to repeat."""

    async def give_up(self, entry: In) -> list[Message]:
        """Ends the turn of an entry that has used up its attempts."""
        return []

    async def consume(self, entries: Sequence[tuple[bytes, bytes]]) -> None:
        started = time.perf_counter()
        valid: dict[bytes, In] = {}
        for entry_id, body in entries:
            try:
                valid[entry_id] = self._model.model_validate_json(body)
            except ValidationError as error:
                await self._bury(body, f"malformed: {explain(error)}")
        handled = await self._handle_or_split(list(valid.values())) if valid else Handled()
        postponed = {id(entry) for entry in handled.postponed}
        done = [entry_id for entry_id, _ in entries if id(valid.get(entry_id)) not in postponed]
        await patiently(
            lambda: self._streams.publish(handled.messages, source=self.stream, done=done)
        )
        self._entries.inc(len(entries))
        self._seconds.observe(time.perf_counter() - started)

    async def _handle_or_split(self, batch: list[In]) -> Handled[In]:
        """Halves a failing batch until the bad entry is alone, so that it holds up no other."""
        if len(batch) == 1:
            return await self._handle_alone(batch[0])
        try:
            return await patiently(lambda: self.handle(batch))
        except Exception:
            log.debug("splitting a batch", extra={"stream": self.stream}, exc_info=True)
        first = await self._handle_or_split(batch[: len(batch) // 2])
        second = await self._handle_or_split(batch[len(batch) // 2 :])
        return Handled(first.messages + second.messages, first.postponed + second.postponed)

    async def _handle_alone(self, entry: In) -> Handled[In]:
        where = {
            key: getattr(entry, key)
            for key in ("engagement_id", "seq", "turn_id")
            if hasattr(entry, key)
        }
        for attempt in range(1, ATTEMPTS + 1):
            try:
                return await patiently(lambda: self.handle([entry]))
            except Exception as error:
                reason = describe(error)
                extra = {"stream": self.stream, "attempt": attempt, **where}
                log.warning("an attempt failed", extra=extra, exc_info=True)
        body = entry.model_dump_json().encode()
        await self._bury(body, reason, where.get("engagement_id"), where.get("seq"))
        try:
            return Handled(await patiently(lambda: self.give_up(entry)))
        except Exception:
            log.exception("left for the sweeper", extra={"stream": self.stream, **where})
            return Handled()

    async def _bury(
        self, body: bytes, reason: str, engagement_id: int | None = None, seq: int | None = None
    ) -> None:
        extra = {"stream": self.stream, "engagement_id": engagement_id, "seq": seq}
        log.error("dead letter", extra=extra)
        await patiently(
            lambda: dead_letters.add(self._pool, self.stream, reason, body, engagement_id, seq)
        )


async def patiently(work: Callable[[], Awaitable[T]]) -> T:
    """Waits out a server that is down. That is no fault of the turn, so it costs no attempt."""
    warned = False
    while True:
        try:
            return await work()
        except Exception as error:
            if not (database.is_outage(error) or streams.is_outage(error)):
                raise
            if not warned:
                log.warning("waiting for a server", extra={"error": describe(error)})
            warned = True
        await asyncio.sleep(OUTAGE_PAUSE_SECONDS)
