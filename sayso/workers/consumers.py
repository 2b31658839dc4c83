"""Feeds each stage from its stream, through a FastStream subscriber of its own."""

import asyncio
import logging
import os
import socket
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from faststream import AckPolicy
from faststream.message import StreamMessage
from faststream.redis import RedisBroker, StreamSub
from redis.exceptions import OutOfMemoryError, RedisError

from sayso.logs import describe
from sayso.outbox.outages import repeat
from sayso.outbox.streams import CONNECTING, FIELD, GROUP, Streams
from sayso.retrying import back_off
from sayso.tasks import together
from sayso.workers.stage import Entry, Stage

log = logging.getLogger(__name__)

BATCH = 256
BLOCK_SECONDS = 4
"""How long a read waits when its stream is empty."""
SILENT_SECONDS = 15
"""Well beyond that, so that a busy event loop does not pass for a dead connection."""


class Consumers:
    """A subscriber stops for good when its group is gone, and sleeps for five seconds after a lost
    connection. So at the first error the whole broker is replaced, with all its connections."""

    def __init__(self, stages: Sequence[Stage[Any]], streams: Streams, lease: float) -> None:
        self._stages = stages
        self._streams = streams
        self._lease = lease
        self._name = f"{socket.gethostname()}-{os.getpid()}"
        self._keys = [streams.key(stage.stream) for stage in stages]
        self.consuming = asyncio.Event()

    async def run(self) -> None:
        await together(self._supervise(), repeat(self._renew_leases, self._lease / 4))

    async def _supervise(self) -> None:
        failures = 0
        while True:
            try:
                await self._subscribe()
            except (RedisError, OSError) as error:
                if self.consuming.is_set():
                    log.warning(
                        "the workers are waiting for Redis", extra={"error": describe(error)}
                    )
                    self.consuming.clear()
                    failures = 0
                await self._streams.drop_idle_connections()
                await back_off(failures := failures + 1)

    async def _subscribe(self) -> None:
        """Consumes until something fails."""
        await self._join()
        broker = self._broker(alarm := _Alarm())
        try:
            await broker.start()
            self.consuming.set()
            await together(alarm.wait(), self._stay_joined())
        except OutOfMemoryError:
            # Starting a subscriber counts as a write, and only finished work can be trimmed.
            self.consuming.set()
            await asyncio.gather(*map(self._consume_one_batch, self._stages))
        finally:
            await broker.stop()

    def _broker(self, alarm: "_Alarm") -> RedisBroker:
        options: dict[str, Any] = {"serializer": None, "apply_types": False, **CONNECTING}
        options["socket_timeout"] = SILENT_SECONDS
        broker = RedisBroker(self._streams.url, logger=alarm, graceful_timeout=0.1, **options)
        for stage, key in zip(self._stages, self._keys, strict=True):
            stream = StreamSub(
                key,
                group=GROUP,
                consumer=self._name,
                batch=True,
                max_records=BATCH,
                polling_interval=BLOCK_SECONDS * 1000,
            )
            subscriber = broker.subscriber(
                stream=stream, parser=_wrap, decoder=_entries, ack_policy=AckPolicy.MANUAL
            )
            subscriber(_outliving_the_broker(stage))
        return broker

    async def _consume_one_batch(self, stage: Stage[Any]) -> None:
        unread: dict[Any, Any] = {self._streams.key(stage.stream): ">"}
        found: Any = await self._streams.redis.xreadgroup(GROUP, self._name, unread, BATCH, 200)
        for _, entries in found:
            await stage.consume([_entry(*entry) for entry in entries])

    async def _join(self) -> None:
        await self._streams.script("join")(self._keys, [GROUP, self._name])

    async def _stay_joined(self) -> None:
        while True:
            await asyncio.sleep(BLOCK_SECONDS)
            await self._join()

    async def _renew_leases(self) -> None:
        for stage in self._stages:
            await stage.renew_leases(self._name, older_than=self._lease / 4)


class _Alarm:
    """FastStream's logger, which is where a subscriber reports its errors. It writes nothing,
    because the messages would quote the entries."""

    def __init__(self) -> None:
        self._raised = asyncio.Event()
        self._error: object = None

    def log(self, level: int, msg: Any, /, *, exc_info: Any = None, extra: Any = None) -> None:
        if level >= logging.ERROR:
            self._error = exc_info
            self._raised.set()

    async def wait(self) -> None:
        await self._raised.wait()
        raise self._error if isinstance(self._error, RedisError) else RedisError()


def _outliving_the_broker(stage: Stage[Any]) -> Callable[[Any], Awaitable[None]]:
    """Stopping a broker cancels its subscribers, and a batch under way should still finish."""

    async def consume(entries: Any) -> None:
        await asyncio.shield(stage.spawn(stage.consume(entries)))

    return consume


async def _wrap(raw: Any) -> StreamMessage[Any]:
    """FastStream's own parser reads a batch as one document, so one bad entry would strand it."""
    return StreamMessage(raw, body=b"", message_id="batch", correlation_id="batch")


async def _entries(batch: StreamMessage[Any]) -> Any:
    return list(map(_entry, batch.raw_message["message_ids"], batch.raw_message["data"]))


def _entry(entry_id: bytes, fields: dict[bytes, bytes]) -> Entry:
    return entry_id, fields.get(FIELD) or repr(fields).encode()
