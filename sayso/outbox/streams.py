"""The Redis streams. An entry has one field, `json`, which holds plain JSON."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import BaseModel
from redis import exceptions
from redis.asyncio import Redis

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

# One call for a whole batch. A pipeline costs redis-py several times more for each entry.
_PUBLISH = """
local count = tonumber(ARGV[1])
for at = 2, 2 * count, 2 do
    redis.call('XADD', KEYS[tonumber(ARGV[at])], '*', 'json', ARGV[at + 1])
end
if #ARGV > 2 * count + 1 then
    redis.pcall('XACK', KEYS[1], 'workers', unpack(ARGV, 2 * count + 2))
end
"""


class Message(NamedTuple):
    stream: str
    body: str


def message(stream: str, model: BaseModel) -> Message:
    return Message(stream, model.model_dump_json())


def is_outage(error: BaseException) -> bool:
    outages = exceptions.ConnectionError, exceptions.TimeoutError, exceptions.OutOfMemoryError
    return isinstance(error, outages)


class Streams:
    def __init__(self, url: str, prefix: str) -> None:
        self.url = url
        self._prefix = prefix
        try:
            # No retries in the client: each caller knows whether to wait or to refuse.
            self.redis: Redis = Redis.from_url(url, socket_connect_timeout=2, retry=None)
        except ValueError as error:
            raise SaysoError(f"SAYSO_REDIS_URL: {error}") from None
        self._publish = self.redis.register_script(_PUBLISH)

    def key(self, stream: str) -> str:
        return f"{self._prefix}:{stream}"

    async def check_server(self) -> None:
        try:
            version = str((await self.redis.info("server"))["redis_version"])
        except exceptions.RedisError as error:
            raise SaysoError(f"cannot reach Redis ({error}); check SAYSO_REDIS_URL") from error
        if int(version.partition(".")[0]) < OLDEST_REDIS:
            raise SaysoError(f"Redis {version} is too old; use {OLDEST_REDIS} or later, or Valkey")

    async def create_group(self, stream: str) -> None:
        """From the stream's start: a group made at `$` would skip what is already waiting."""
        try:
            await self.redis.xgroup_create(self.key(stream), GROUP, id="0", mkstream=True)
        except exceptions.ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise

    async def publish(
        self, messages: Sequence[Message], *, source: str = TURNS, done: Sequence[bytes] = ()
    ) -> None:
        """Appends the messages and acknowledges the entries `done` of `source`, atomically."""
        if not messages and not done:
            return
        positions = {source: 1}
        arguments: list[int | str | bytes] = [len(messages)]
        for stream, body in messages:
            arguments += positions.setdefault(stream, len(positions) + 1), body
        await self._publish([self.key(stream) for stream in positions], [*arguments, *done])

    async def aclose(self) -> None:
        await self.redis.aclose()
