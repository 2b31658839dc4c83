"""Reads the streams that every bridge hears, and hands each reply to whoever follows it."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from pydantic import ValidationError

from sayso.bridge.intake import Intake
from sayso.outbox import streams
from sayso.outbox.streams import FIELD, Streams
from sayso.schemas.replies import Delivery
from sayso.store import tokens
from sayso.store.database import Pool
from sayso.store.sql import sql

log = logging.getLogger(__name__)

POLL_SECONDS = 2.0


class Listener(Protocol):
    token_id: str

    def offer(self, seq: int, turn_id: str, frame: str) -> None:
        """A reply has come. They come at least once, in any order, or not at all."""

    def reaches(self, seq: int) -> None:
        """PostgreSQL has a reply with this seq."""

    def dismiss(self) -> None:
        """The listener's token no longer holds."""


class Feed:
    def __init__(self, pool: Pool, redis: Streams, intake: Intake) -> None:
        self._pool = pool
        self._streams = redis
        self._intake = intake
        self._listeners: dict[tuple[str, str], set[Listener]] = {}
        self._wanted = asyncio.Event()
        self.reading = asyncio.Event()

    @contextmanager
    def listen(self, operator: str, engagement: str, listener: Listener) -> Iterator[None]:
        key = operator, engagement
        self._listeners.setdefault(key, set()).add(listener)
        self._wanted.set()
        try:
            yield
        finally:
            self._listeners[key].remove(listener)
            if not self._listeners[key]:
                del self._listeners[key]

    async def read(self) -> None:
        redis = self._streams.redis
        receipts, replies = (self._streams.key(name).encode() for name in streams.BROADCAST)
        takers = {receipts: self._intake.receive, replies: self._deliver}
        while True:
            try:
                await redis.ping()
                self.reading.set()
                await self._wanted.wait()  # with nobody to hand them to, replies are not read
                seconds, _ = await redis.time()
                positions: dict[Any, Any] = dict.fromkeys(takers, f"{(seconds - 1) * 1000}-0")
                while self._wanted.is_set():
                    batches: Any = await redis.xread(positions, count=1000, block=4000)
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
                await asyncio.sleep(0.2)

    async def poll(self) -> None:
        """Notices replies that Redis lost, and tokens that were revoked."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            try:
                if self._listeners:
                    await self._look()
                else:
                    self._wanted.clear()
            except Exception:
                log.debug("the bridge is waiting for PostgreSQL", exc_info=True)

    def _deliver(self, body: bytes) -> None:
        if not self._listeners:
            return
        delivery = Delivery.model_validate_json(body)
        if listeners := self._listeners.get((delivery.operator, delivery.engagement)):
            reply, frame = delivery.reply, delivery.reply.model_dump_json()
            for listener in listeners:
                listener.offer(reply.seq, reply.turn_id, frame)

    async def _look(self) -> None:
        everyone = [listener for group in self._listeners.values() for listener in group]
        keys = zip(*self._listeners, strict=True)
        for operator, name, seq in await self._pool.fetch(sql("latest_replies"), *keys):
            for listener in self._listeners.get((operator, name), ()):
                listener.reaches(seq or 0)
        live = await tokens.still_live(self._pool, list({one.token_id for one in everyone}))
        for listener in everyone:
            if listener.token_id not in live:
                listener.dismiss()
