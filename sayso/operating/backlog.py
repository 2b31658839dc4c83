"""How much work is waiting, read from the servers so that any process gives the same answer."""

import asyncio
from collections.abc import Awaitable, Sequence
from datetime import timedelta
from typing import Any, TypeVar

from redis.exceptions import ResponseError

from sayso.outbox import streams
from sayso.outbox.streams import ALIVE_MILLISECONDS, GROUP, Streams
from sayso.schemas.base import Frozen
from sayso.store.database import Database

PROBE_SECONDS = 2
STALLED_SECONDS = 15
COUNTED = 1000

T = TypeVar("T")

_RECORD = """
SELECT (SELECT count(*) FROM open_turns) AS open_turns,
       (SELECT coalesce(extract(epoch FROM clock_timestamp() - min(
                   (SELECT received_at FROM turns WHERE engagement_id = o.id AND seq = o.seq))), 0)
        FROM (SELECT engagement_id AS id, min(seq) AS seq FROM open_turns GROUP BY 1) o
       )::float AS oldest_open_seconds,
       (SELECT count(*) FROM outbox) AS outbox,
       (SELECT count(*) FROM dead_letters) AS dead_letters
"""
# Only the first open turn of an engagement can move. A time in the future means that the clock
# has stepped back, and the turn has not moved since.
_STALLED = """
SELECT count(*)
FROM (SELECT engagement_id AS id, min(seq) AS seq FROM open_turns GROUP BY 1) o,
LATERAL (SELECT applied, moved_at FROM engagements WHERE id = o.id LIMIT 1) e
WHERE CASE WHEN o.seq > e.applied THEN e.moved_at
           ELSE (SELECT decided_at FROM steps WHERE engagement_id = o.id AND seq = o.seq AND final)
      END NOT BETWEEN now() - $1::interval AND clock_timestamp()
"""


class RecordBacklog(Frozen):
    open_turns: int
    """Admitted, and without a reply."""
    oldest_open_seconds: float
    outbox: int
    dead_letters: int


class StreamBacklog(Frozen):
    stream: str
    lag: int
    """Entries that no worker has read."""
    pending: int = 0
    """Entries read and not yet acknowledged."""
    workers: int = 0


async def of_record(db: Database) -> RecordBacklog:
    return RecordBacklog(**dict((await db.fetch(_RECORD))[0]))


async def of_streams(redis: Streams, names: Sequence[str] = streams.WORKED) -> list[StreamBacklog]:
    async with redis.redis.pipeline(transaction=False) as asking:
        for key in map(redis.key, names):
            asking.xlen(key)
            asking.xinfo_groups(key)
            asking.xinfo_consumers(key, GROUP)
        answers = await asking.execute(raise_on_error=False)
    return [
        await _of_stream(redis, name, *answers[3 * n : 3 * n + 3]) for n, name in enumerate(names)
    ]


async def stall(db: Database, redis: Streams) -> str | None:
    """Why accepted turns are not moving, or None if they are."""
    stalled = await db.fetchval(_STALLED, timedelta(seconds=STALLED_SECONDS))
    if not stalled:
        [new] = await of_streams(redis, [streams.TURNS])
        return "no worker reads turns" if new.lag and not new.workers else None
    queues = await or_none(of_streams(redis))
    if queues is None:
        cause = "Redis does not answer"
    elif unread := [queue.stream for queue in queues if queue.lag and not queue.workers]:
        cause = f"no worker reads {', '.join(unread)}"
    elif busy := [queue.stream for queue in queues if queue.lag or queue.pending]:
        cause = f"the workers of {', '.join(busy)} are slow or stuck"
    else:
        cause = "no stream has them, so the sweeper must send them again"
    return f"turns of {stalled} engagement(s) have not moved for {STALLED_SECONDS} s: {cause}"


async def within(seconds: float, reading: Awaitable[T]) -> T:
    """Unlike `wait_for`, it does not wait for a silent server to confirm the cancellation."""
    task = asyncio.ensure_future(reading)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())
    try:
        if (await asyncio.wait([task], timeout=seconds))[0]:
            return task.result()
        raise TimeoutError
    finally:
        task.cancel()


async def or_none(reading: Awaitable[T], seconds: float = PROBE_SECONDS) -> T | None:
    """None if the server fails or is slow: the other one's figures matter most just then."""
    try:
        return await within(seconds, reading)
    except Exception:
        return None


async def _of_stream(
    redis: Streams, stream: str, length: int, groups: Any, consumers: Any
) -> StreamBacklog:
    if isinstance(consumers, ResponseError):  # No worker has made the group yet.
        return StreamBacklog(stream=stream, lag=length)
    group = next(group for group in groups if group["name"] == GROUP.encode())
    if (lag := group["lag"]) is None:  # Redis loses count when entries are deleted.
        after = b"(" + group["last-delivered-id"]
        lag = len(await redis.redis.xrange(redis.key(stream), after, count=COUNTED) or ())
    workers = sum(
        consumer["idle"] < ALIVE_MILLISECONDS and consumer["name"] != b"sweeper"
        for consumer in consumers
    )
    return StreamBacklog(stream=stream, lag=lag, pending=group["pending"], workers=workers)
