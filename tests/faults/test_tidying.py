import pytest

from sayso.outbox import streams
from sayso.outbox.streams import FIELD, GROUP
from sayso.workers.sweeper import Sweeper


class Stream:
    """Three entries from long ago, so that only acknowledgement can be what keeps them."""

    def __init__(self, redis, name):
        self.redis, self.key = redis.redis, redis.key(name)

    async def fill(self):
        for number in (1, 2, 3):
            await self.redis.xadd(self.key, {FIELD: number}, id=f"{number}-0")

    async def add_group(self, group=GROUP):
        await self.redis.xgroup_create(self.key, group, id="0")

    async def read(self, count, group=GROUP):
        await self.redis.xreadgroup(group, "worker", {self.key: ">"}, count=count)

    async def left(self):
        return [int(fields[FIELD]) for _, fields in await self.redis.xrange(self.key)]


@pytest.fixture
def tidy(settings, pool, redis):
    return lambda **changes: Sweeper(settings.model_copy(update=changes), pool, redis, None).tidy()


async def test_trimming_never_passes_an_unacknowledged_entry(redis, tidy):
    stream = Stream(redis, streams.READY)
    await stream.fill()

    async def after_tidying():
        await tidy(stuck_seconds=3600, stream_retention_seconds=0)
        return await stream.left()

    assert await after_tidying() == [1, 2, 3], "no worker has ever run"
    await stream.add_group()
    assert await after_tidying() == [1, 2, 3], "unread"
    await stream.read(3)
    await stream.redis.xack(stream.key, GROUP, "1-0", "3-0")
    assert await after_tidying() == [2, 3], "2 is pending"
    await stream.redis.xack(stream.key, GROUP, "2-0")
    assert await after_tidying() == []


async def test_trimming_waits_for_a_group_that_is_not_saysos(redis, tidy):
    stream = Stream(redis, streams.RESULTS)
    await stream.fill()
    await stream.add_group()
    await stream.add_group("analytics")
    await stream.read(3)
    await stream.redis.xack(stream.key, GROUP, "1-0", "2-0", "3-0")

    await tidy(stream_retention_seconds=0)

    assert await stream.left() == [1, 2, 3]


async def test_a_turn_that_workers_keep_dropping_returns_and_then_is_buried(redis, pool, tidy):
    stream = Stream(redis, streams.TURNS)
    await stream.redis.xadd(stream.key, {FIELD: 7})
    await stream.add_group()

    for buried in ([], [], [b"7"]):
        await stream.read(1)
        await tidy(stuck_seconds=0.0001, max_sweeps=2)
        assert [row["body"] for row in await pool.fetch("SELECT body FROM dead_letters")] == buried

    assert (await stream.redis.xpending(stream.key, GROUP))["pending"] == 0


async def test_an_abandoned_entry_is_released_though_its_stream_was_emptied(redis, tidy):
    stream = Stream(redis, streams.READY)
    await stream.fill()
    await stream.add_group()
    await stream.read(3)
    await stream.redis.xdel(stream.key, "1-0", "2-0", "3-0")

    await tidy(stuck_seconds=0.0001)

    assert (await stream.redis.xpending(stream.key, GROUP))["pending"] == 0
