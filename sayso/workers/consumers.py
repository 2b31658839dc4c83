"""Feeds stages from their streams through FastStream, and keeps them fed.

A FastStream subscriber stops for good when its group is gone, and sleeps five seconds after a
lost connection. Both show only in its log, so an error there starts a new broker.
"""

import asyncio
import logging
import os
import socket
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Self

from faststream import AckPolicy
from faststream.message import StreamMessage
from faststream.redis import RedisBroker, StreamSub

from sayso.outbox.streams import FIELD, GROUP, Streams
from sayso.workers.stage import OUTAGE_PAUSE_SECONDS, Stage

log = logging.getLogger(__name__)

BATCH = 256
BLOCK_MILLISECONDS = 4000
"""How long a read waits when its stream is empty. redis-py's socket timeout is five seconds."""


class Consumers:
    def __init__(self, stages: Sequence[Stage[Any]], streams: Streams) -> None:
        self._stages = stages
        self._streams = streams
        self._name = f"{socket.gethostname()}-{os.getpid()}"
        self.consuming = asyncio.Event()

    async def run(self) -> None:
        while True:
            alarm = _Alarm()
            broker = self._broker(alarm)
            try:
                for stage in self._stages:
                    await self._streams.create_group(stage.stream)
                await broker.start()
                self.consuming.set()
                await alarm.raised.wait()
                log.warning("a subscriber lost its stream; subscribing again")
            except Exception:
                log.debug("cannot subscribe yet", exc_info=True)
            finally:
                self.consuming.clear()
                with suppress(Exception):
                    await broker.stop()
            await asyncio.sleep(OUTAGE_PAUSE_SECONDS)

    def _broker(self, alarm: "_Alarm") -> RedisBroker:
        broker = RedisBroker(
            self._streams.url, logger=alarm, apply_types=False, graceful_timeout=0.5
        )
        for stage in self._stages:
            stream = _Unprefixed(
                self._streams.key(stage.stream),
                group=GROUP,
                consumer=self._name,
                batch=True,
                max_records=BATCH,
                polling_interval=BLOCK_MILLISECONDS,
            )
            subscriber = broker.subscriber(
                stream=stream, parser=_wrap, decoder=_entries, ack_policy=AckPolicy.MANUAL
            )
            subscriber(stage.consume)
        return broker


class _Unprefixed(StreamSub):
    """FastStream deep-copies its StreamSub twice for each read, to add a router's prefix."""

    def add_prefix(self, prefix: str) -> Self:
        return self


class _Alarm:
    """Stands in for FastStream's logger."""

    def __init__(self) -> None:
        self.raised = asyncio.Event()

    def log(self, level: int, msg: Any, /, *, exc_info: Any = None, extra: Any = None) -> None:
        if level >= logging.ERROR:
            log.debug("subscriber error", exc_info=exc_info)
            self.raised.set()


async def _wrap(raw: Any) -> StreamMessage[Any]:
    """FastStream's own parser reads a batch as one document, so one bad entry would strand it."""
    return StreamMessage(raw, body=b"", message_id="batch", correlation_id="batch")


async def _entries(batch: StreamMessage[Any]) -> Any:
    raw = batch.raw_message
    return [
        (entry_id, fields.get(FIELD) or repr(fields).encode())
        for entry_id, fields in zip(raw["message_ids"], raw["data"], strict=True)
    ]
