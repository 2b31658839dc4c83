"""One end of a pair of Redis streams, batched both ways. The load and the peers each have one."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from pydantic_core import from_json

from sayso.outbox.streams import FIELD, Message, Streams

Receiver = Callable[[dict[str, Any]], object]


class Wire:
    def __init__(self, url: str, prefix: str, *, reads: str, writes: str) -> None:
        self._streams = Streams(url, prefix)
        self._reads = self._streams.key(reads)
        self._writes = writes
        self._unsent: list[Message] = []
        self._due = asyncio.Event()
        self._open = True

    def send(self, body: str) -> None:
        self._unsent.append(Message(self._writes, body))
        self._due.set()

    @asynccontextmanager
    async def running(self, receive: Receiver) -> AsyncIterator[None]:
        try:
            async with asyncio.TaskGroup() as group:
                tasks = group.create_task(self._read(receive)), group.create_task(self._write())
                try:
                    yield
                finally:
                    # On Python 3.11, redis-py can swallow a cancellation that comes as it sends.
                    self._open = False
                    for task in tasks:
                        task.cancel()
        finally:
            await self._streams.aclose()

    async def _read(self, receive: Receiver) -> None:
        last = b"0"
        while self._open:
            found: Any = await self._streams.redis.xread({self._reads: last}, block=1000)
            for _, entries in found:
                for _, fields in entries:
                    receive(from_json(fields[FIELD]))
                last = entries[-1][0]

    async def _write(self) -> None:
        while self._open:
            await self._due.wait()
            self._due.clear()
            batch, self._unsent = self._unsent, []
            await self._streams.publish(batch)
