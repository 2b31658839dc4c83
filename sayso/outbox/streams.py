"""The Redis streams. An entry has one field, `json`, which holds plain JSON."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import to_json
from redis import exceptions
from redis.asyncio import Redis
from redis.commands.core import AsyncScript

from sayso.errors import SaysoError
from sayso.schemas.base import VERBS, Verb

FIELD = b"json"
GROUP = "workers"
"""Each stream has this one group, whose members compete for entries."""

TURNS = "turns"
READY = "ready"
RESULTS = "results"
RECEIPTS = "receipts"
REPLIES = "replies"


def intents(verb: Verb) -> str:
    return f"intents.{verb}"


WORKED = (TURNS, READY, *map(intents, VERBS), RESULTS)
BROADCAST = (RECEIPTS, REPLIES)
"""These have no group: every bridge reads every entry."""

OLDEST_REDIS = 7
ALIVE_MILLISECONDS = 10_000
"""A worker shows itself on each of its streams every few seconds, even when they are empty."""

CONNECTING: dict[str, Any] = {"socket_connect_timeout": 2, "socket_timeout": 5}
"""A connection that is silent for longer is closed."""


class Message(NamedTuple):
    stream: str
    body: str


def message(stream: str, model: BaseModel) -> Message:
    return Message(stream, model.model_dump_json())


@dataclass(slots=True)
class _Parcel:
    """What waits for the next call to Redis."""

    places: dict[str, int] = field(default_factory=dict)
    messages: list[tuple[int, str]] = field(default_factory=list)
    acknowledgements: list[tuple[int, Sequence[bytes]]] = field(default_factory=list)

    def place(self, stream: str) -> int:
        return self.places.setdefault(stream, len(self.places) + 1)


class Streams:
    def __init__(self, url: str, prefix: str) -> None:
        self.url = url
        self._prefix = prefix
        try:
            # No retries in the client: each caller knows whether to wait or to refuse.
            self.redis: Redis = Redis.from_url(url, retry=None, **CONNECTING)
        except ValueError as error:
            raise SaysoError(f"SAYSO_REDIS_URL: {error}") from None
        self.script = cache(self._script)
        self._parcel: _Parcel | None = None
        self._sending: asyncio.Task[None] | None = None

    def key(self, stream: str) -> str:
        return f"{self._prefix}:{stream}"

    def _script(self, name: str, even_if_full: bool = True) -> AsyncScript:
        """One of the Lua files here. A full Redis must still let the turns under way finish."""
        source = (files("sayso.outbox") / f"{name}.lua").read_text(encoding="utf-8")
        return self.redis.register_script(f"#!lua{' flags=allow-oom' * even_if_full}\n{source}")

    async def drop_older_entries(self, schema: str) -> None:
        internal = (self.key(stream) for stream in WORKED if stream != TURNS)
        await self.script("upgrade")([self.key("schema"), *internal], [schema])

    async def drop_idle_connections(self) -> None:
        """After a failover only a new connection finds the new primary."""
        with suppress(exceptions.RedisError):
            await self.redis.connection_pool.disconnect(inuse_connections=False)

    async def check_server(self) -> None:
        try:
            version = str((await self.redis.info("server"))["redis_version"])
        except exceptions.RedisError as error:
            raise SaysoError(f"cannot reach Redis ({error}); check SAYSO_REDIS_URL") from error
        if int(version.partition(".")[0]) < OLDEST_REDIS:
            raise SaysoError(f"Redis {version} is too old; use {OLDEST_REDIS} or later, or Valkey")

    async def offer(self, turns: Sequence[Message]) -> None:
        """Appends new turns, all or none. A full Redis raises OutOfMemoryError, even for none."""
        parcel = _Parcel()
        parcel.messages = [(parcel.place(stream), body) for stream, body in turns]
        await self._run(self.script("publish", even_if_full=False), parcel)

    async def publish(
        self, messages: Sequence[Message], *, source: str = TURNS, done: Sequence[bytes] = ()
    ) -> None:
        """Appends the messages and acknowledges the entries `done` of `source`, atomically.

        Callers that come while a call is under way share the next one, and its fate.
        """
        if not messages and not done:
            return
        if self._parcel is None:
            self._parcel = _Parcel()
            self._sending = asyncio.create_task(self._send(self._parcel, self._sending))
        parcel = self._parcel
        parcel.messages += [(parcel.place(stream), body) for stream, body in messages]
        if done:
            parcel.acknowledgements.append((parcel.place(source), done))
        assert self._sending
        await asyncio.shield(self._sending)

    async def _send(self, parcel: _Parcel, previous: asyncio.Task[None] | None) -> None:
        if previous and not previous.done():
            await asyncio.wait([previous])
        self._parcel = previous = None
        await self._run(self.script("publish"), parcel)

    async def _run(self, script: AsyncScript, parcel: _Parcel) -> None:
        keys = [self.key(stream) for stream in parcel.places]
        try:
            await script(keys, [to_json((parcel.messages, parcel.acknowledgements))])
        except (exceptions.ReadOnlyError, exceptions.TimeoutError):
            await self.drop_idle_connections()
            raise

    async def aclose(self) -> None:
        if self._sending:
            await asyncio.gather(self._sending, return_exceptions=True)
        await self.redis.aclose()
