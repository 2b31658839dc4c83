"""Reads the streams that every bridge hears, and hands each reply to whoever follows it."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from sayso.bridge.intake import Intake
from sayso.outbox import streams
from sayso.outbox.streams import FIELD, Streams
from sayso.retrying import back_off
from sayso.schemas.turns import plain_name
from sayso.store import tokens
from sayso.store.database import Pool
from sayso.store.sql import sql

log = logging.getLogger(__name__)

POLL_SECONDS = 2.0
ENTRIES_AT_ONCE = 100
"""A reply can take hundreds of kilobytes."""

K = TypeVar("K")
V = TypeVar("V")


class Listener(Protocol):
    """Follows one engagement."""

    token_id: str
    engagement: str | None
    """Its name in the record, if it exists already: two old ones can share a plain name."""

    def offer(self, seq: int, turn_id: str, frame: str) -> None:
        """A reply has come. They come at least once, in any order, or not at all."""

    def reaches(self, seq: int) -> None:
        """PostgreSQL has a reply with this seq."""

    def forget(self, engagement: str) -> None:
        """Words were erased there, and any reply that has been offered may have quoted them."""

    def dismiss(self) -> None:
        """The listener's token no longer holds."""


class Watcher(Protocol):
    """Follows all that is one operator's."""

    token_id: str

    def stir(self) -> None:
        """Something may have changed."""

    def dismiss(self) -> None: ...


class _Heading(BaseModel):
    seq: int
    turn_id: str
    erased: object = None


class _Addressed(BaseModel):
    """As much of a Delivery as routing it needs."""

    operator: str
    engagement: str
    reply: _Heading


class Feed:
    def __init__(self, pool: Pool, redis: Streams, intake: Intake) -> None:
        self._pool = pool
        self._streams = redis
        self._intake = intake
        self._listeners: dict[tuple[str, str], set[Listener]] = {}
        self._watchers: dict[str, set[Watcher]] = {}
        self._wanted = asyncio.Event()
        self.reading = asyncio.Event()

    @contextmanager
    def listen(self, operator: str, engagement: str, listener: Listener) -> Iterator[None]:
        self._wanted.set()
        with _member(self._listeners, (operator, plain_name(engagement)), listener):
            yield

    @contextmanager
    def watch(self, operator: str, watcher: Watcher) -> Iterator[None]:
        self._wanted.set()
        with _member(self._watchers, operator, watcher):
            yield

    def stir(self, operator: str) -> None:
        for watcher in self._watchers.get(operator, ()):
            watcher.stir()

    def dismiss(self, token_id: str) -> None:
        """At once. Other bridges notice when they next poll."""
        for one in self._everyone():
            if one.token_id == token_id:
                one.dismiss()

    async def read(self) -> None:
        redis = self._streams.redis
        receipts, replies = (self._streams.key(name).encode() for name in streams.BROADCAST)
        takers = {receipts: self._intake.receive, replies: self._deliver}
        failures = 0
        while True:
            try:
                await redis.ping()
                failures = 0
                self.reading.set()
                await self._wanted.wait()  # with nobody to hand them to, replies are not read
                seconds, _ = await redis.time()
                positions: dict[Any, Any] = dict.fromkeys(takers, f"{(seconds - 1) * 1000}-0")
                while self._wanted.is_set():
                    batches: Any = await redis.xread(positions, count=ENTRIES_AT_ONCE, block=4000)
                    for key, entries in batches:
                        positions[key] = entries[-1][0]
                        for _, fields in entries:
                            try:
                                takers[key](fields.get(FIELD, b""))
                            except ValidationError:
                                log.warning("skipped a malformed entry", extra={"stream": key})
            except Exception:
                if self.reading.is_set():
                    log.warning("the bridge is waiting for Redis", exc_info=True)
                self.reading.clear()
                await self._streams.drop_idle_connections()
                await back_off(failures := failures + 1)

    async def poll(self) -> None:
        """Notices replies that Redis lost, tokens that were revoked, and long backlogs."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                if self._listeners or self._watchers:
                    await self._look()
                else:
                    self._wanted.clear()
                await self._intake.count_backlogs(self._pool)
            except Exception:
                log.debug("the bridge is waiting for PostgreSQL", exc_info=True)

    def _deliver(self, body: bytes) -> None:
        if not self._listeners and not self._watchers:
            return
        delivery = _Addressed.model_validate_json(body)
        self.stir(delivery.operator)
        if delivery.reply.erased:
            for (operator, _), group in self._listeners.items():
                for listener in group if operator == delivery.operator else ():
                    listener.forget(delivery.engagement)
        if listeners := self._of(delivery.operator, delivery.engagement):
            # The reply is the entry's last field, and quotes within JSON strings are escaped.
            reply, frame = delivery.reply, body.partition(b',"reply":')[2][:-1].decode()
            for listener in listeners:
                listener.offer(reply.seq, reply.turn_id, frame)

    def _of(self, operator: str, name: str) -> list[Listener]:
        namesakes = self._listeners.get((operator, plain_name(name)), ())
        return [listener for listener in namesakes if listener.engagement in (None, name)]

    def _everyone(self) -> list[Listener | Watcher]:
        listeners = (listener for group in self._listeners.values() for listener in group)
        return [*listeners, *(watcher for group in self._watchers.values() for watcher in group)]

    async def _look(self) -> None:
        everyone = self._everyone()
        followed = {
            (operator, listener.engagement or name)
            for (operator, name), group in self._listeners.items()
            for listener in group
        }
        if followed:
            rows = await self._pool.fetch(sql("latest_replies"), *zip(*followed, strict=True))
            for operator, name, seq in rows:
                for listener in self._of(operator, name):
                    listener.reaches(seq or 0)
        live = await tokens.still_live(self._pool, list({one.token_id for one in everyone}))
        for one in everyone:
            if one.token_id not in live:
                one.dismiss()


@contextmanager
def _member(groups: dict[K, set[V]], key: K, member: V) -> Iterator[None]:
    groups.setdefault(key, set()).add(member)
    try:
        yield
    finally:
        groups[key].remove(member)
        if not groups[key]:
            del groups[key]
