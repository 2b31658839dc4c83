"""The faults. Each is an async context manager that is entered at the moment of recovery."""

import asyncio
import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from random import Random
from typing import NamedTuple

import psutil
import pytest
from redis.exceptions import OutOfMemoryError

from sayso.outbox import streams
from sayso.outbox.streams import FIELD, GROUP
from sayso.schemas.turns import Ready
from sayso.store.database import Pool
from sayso.workers.shell import unclassified
from tests.faults.clients import Client, Load
from tests.faults.fleet import Fleet, role_services
from tests.faults.model import DOOMED, FAILS_IN_ADMISSION, FAILS_IN_HANDLER, PRIVATE_WORD
from tests.faults.network import far_side, why_no_namespaces
from tests.faults.noise import Noise
from tests.support.process import sayso
from tests.support.product import eventually
from tests.support.servers import server_pids

MEGABYTE = 2**20
ALL_STREAMS = (*streams.WORKED, *streams.BROADCAST)
READ_BY = {
    "admit": [streams.TURNS],
    "classifier": [streams.READY],
    "handler": [stream for stream in streams.WORKED if stream.startswith("intents.")],
    "reply": [streams.RESULTS],
}
STALL_SECONDS = 30
_NO_SPACE = """
CREATE OR REPLACE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN RAISE disk_full; END';
CREATE TRIGGER no_space BEFORE INSERT OR DELETE ON outbox EXECUTE FUNCTION no_space()"""
_AN_HOUR_AHEAD = """
UPDATE {table} SET {time} = clock_timestamp() + '1 h'
WHERE ctid IN (SELECT ctid FROM {table} FOR NO KEY UPDATE SKIP LOCKED)"""


@dataclass
class Scene:
    fleet: Fleet
    clients: list[Client]
    load: Load
    random: Random
    noise: Noise
    db: Pool
    buried: list[bytes] = field(default_factory=list)
    """For each bad entry or turn, bytes that its dead letter must hold."""
    stalls: list[float] = field(default_factory=list)
    """For each pause, the seconds until every engagement had gone past the paused worker."""

    async def resumes(self):
        """For each engagement, the seconds until a turn that it makes from now on is answered."""
        now = time.monotonic()
        waits = asyncio.gather(*(client.resumes(now) for client in self.clients))
        self.load.nudge()
        return await waits

    def an_owner(self):
        return self.random.choice([client for client in self.clients if not client.joined_at])

    async def add(self, stream, fields):
        await self.fleet.streams.redis.xadd(self.fleet.streams.key(stream), fields)

    def mark(self):
        mark = f"{PRIVATE_WORD}-{len(self.buried)}."
        self.buried.append(mark.encode())
        return mark


@asynccontextmanager
async def kill_role(role, scene):
    """Either every replica, or one. Then its twin must carry on, so the kill starts the clock."""
    replicas = scene.fleet.roles[role]
    victims = scene.random.sample(replicas, scene.random.randint(1, len(replicas)))
    for victim in victims:
        victim.kill()
    for victim in victims:
        victim.start()
    if len(victims) == len(replicas):
        await scene.fleet.healthy(victims)
    yield


@asynccontextmanager
async def kill_server(which, scene, *, children=False):
    server = psutil.Process(getattr(server_pids(scene.fleet.settings), which))
    server.suspend()  # So that it starts no child that the list would miss.
    for process in (server, *(server.children() if children else ())):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    await asyncio.sleep(scene.random.uniform(0.05, 1))
    await scene.fleet.restart_servers()
    yield


@asynccontextmanager
async def flush(scene):
    await scene.fleet.streams.redis.flushall()
    yield


@asynccontextmanager
async def fill_redis(scene):
    """Leaves Redis over its limit with entries that are Sayso's own to work off and trim."""
    redis, key = scene.fleet.streams.redis, scene.fleet.streams.key(streams.READY)
    limit = (await redis.config_get("maxmemory"))["maxmemory"]
    used = (await redis.info("memory"))["used_memory"]
    stale = json.dumps({"engagement_id": 2**40, "seq": 1}) + " " * MEGABYTE
    async with redis.pipeline(transaction=True) as batch:
        for _ in range(16):
            batch.xadd(key, {FIELD: stale})
        await batch.config_set("maxmemory", used + 8 * MEGABYTE).execute()
    with pytest.raises(OutOfMemoryError):
        await scene.fleet.streams.offer([])
    yield
    await redis.config_set("maxmemory", limit)


@asynccontextmanager
async def silence(which, scene):
    scene.fleet.links[which].silence()
    yield


@asynccontextmanager
async def step_the_clock_back(scene):
    """Leaves what a restart with an earlier clock would: no streams, and times in the future."""
    await scene.fleet.streams.redis.flushall()
    times = {"engagements": "moved_at", "open_turns": "swept_at", "outbox": "created_at"}
    for table, column in times.items():
        await scene.db.execute(_AN_HOUR_AHEAD.format(table=table, time=column))
    yield


@asynccontextmanager
async def erase_on_a_full_disk(scene):
    """Every transaction of the pipeline writes the outbox, which now fails as a full disk does."""
    client, bridge = scene.an_owner(), scene.fleet.roles["bridge"][0].url
    await scene.db.execute(_NO_SPACE)
    try:
        url = f"{bridge}{client.path}/turns/1"
        refusal = await scene.fleet.http.delete(url, headers=client.headers, timeout=15)
        assert (refusal.status_code, "disk is full" in refusal.text) == (503, True), refusal.text
        health = await scene.fleet.http.get(f"{bridge}/healthz")
        assert "DiskFull" in health.json()["why"]["postgresql"]
    finally:
        await scene.db.execute("DROP TRIGGER no_space ON outbox")
    yield


@asynccontextmanager
async def partition(scene):
    """Workers in another network namespace are cut off while they hold entries. The others must
    carry on without them, and they must come back by themselves."""

    async def health_is(code):
        check = replica.health_check[1:]
        return (await sayso(*check, command=[*far.prefix, sys.executable])).code == code

    async def caught():
        far.cut()
        scene.load.nudge()
        await asyncio.sleep(0.5)
        for role, replica in replicas.items():
            if await holds_entries(scene.fleet, role, replica):
                return True
        far.mend()
        await asyncio.sleep(1)
        return False

    async with far_side(scene.fleet.urls) as far:
        there = {"SAYSO_DATABASE_URL": far.urls.database, "SAYSO_REDIS_URL": far.urls.redis}
        there["SAYSO_LOCAL_MODEL"] = "0"
        replicas = {role: scene.fleet.another(role, **there) for role in READ_BY}
        try:
            for replica in replicas.values():
                replica.start_by_command(*far.prefix)
            for replica in replicas.values():  # noqa: B007
                await eventually(lambda: health_is(0))
            await eventually(caught)
            yield
            assert await health_is(1), "a worker that is cut off calls itself healthy"
            far.mend()
            for replica in replicas.values():
                replica.assert_alive()
                await eventually(lambda: health_is(0))
        finally:
            for replica in replicas.values():
                replica.kill()


async def holds_entries(fleet, role, replica):
    redis, key = fleet.streams.redis, fleet.streams.key
    for stream in READ_BY[role]:
        if await redis.xpending_range(key(stream), GROUP, "-", "+", 1, replica.consumer):
            return True
    return False


@asynccontextmanager
async def noisy_operator(scene):
    async with scene.noise.made():
        yield


@asynccontextmanager
async def pause(role, scene):
    """Stops a worker that holds entries, and wakes it once every engagement has gone past them."""
    victim = scene.random.choice(scene.fleet.roles[role])

    async def holds_none():
        assert time.monotonic() < stopped + 60, f"a paused {role} keeps its entries"
        await asyncio.sleep(0.1)
        return not await holds_entries(scene.fleet, role, victim)

    async def caught_or_missed():
        # A deadline, not a timeout: on Python 3.11 redis-py can swallow the cancellation.
        if await holds_entries(scene.fleet, role, victim):
            return "caught"
        return time.monotonic() > stopped + 1 and "missed"

    while True:
        os.kill(victim.process.pid, signal.SIGSTOP)
        stopped = time.monotonic()
        if await eventually(caught_or_missed) == "caught":
            break
        os.kill(victim.process.pid, signal.SIGCONT)  # It was stopped between two reads.
        await asyncio.sleep(0.05)
    await eventually(holds_none)
    await scene.resumes()
    scene.stalls.append(time.monotonic() - stopped)
    os.kill(victim.process.pid, signal.SIGCONT)
    yield


@asynccontextmanager
async def double(scene):
    """Every entry of every stream comes again, for as long as the round lasts."""
    redis = scene.fleet.streams.redis
    since = f"{int(time.time() * 1000) - 500}-0"
    positions = {scene.fleet.streams.key(stream).encode(): since for stream in ALL_STREAMS}
    copies, doubling = 0, True

    async def echo():
        nonlocal copies
        while doubling:
            async with redis.pipeline(transaction=False) as batch:
                for key, entries in await redis.xread(positions, block=50):
                    positions[key] = entries[-1][0]
                    for _, fields in entries:
                        # A copy made after an erasure would itself bring the words back.
                        if b"copy" not in fields and DOOMED.encode() not in fields.get(FIELD, b""):
                            batch.xadd(key, {**fields, b"copy": b""})
                copies += len(await batch.execute())

    echoing = asyncio.create_task(echo())
    try:
        yield
    finally:
        doubling = False
        await echoing
    assert copies, "no entry was doubled"


@asynccontextmanager
async def malformed(scene):
    for stream in ALL_STREAMS:
        mark = scene.mark() if stream in streams.WORKED else PRIVATE_WORD
        shapes = [
            {FIELD: mark},
            {FIELD: b"\xff\0" + mark.encode()},
            {FIELD: json.dumps({"seq": mark, "text": mark})},
            {FIELD: "[" * 5000 + mark},
            {b"data": mark},
        ]
        await scene.add(stream, scene.random.choice(shapes))
    yield


@asynccontextmanager
async def poison(scene):
    """Turns that the database refuses, and well-formed entries that a worker cannot handle."""
    for word in (FAILS_IN_HANDLER, FAILS_IN_ADMISSION):
        scene.buried.append(word.encode())
        for client in scene.random.sample(scene.clients, 3):
            client.model.plans.append(partial(client.model.poison, word))
    nowhere = Ready(engagement_id=2**40, seq=1)
    await scene.add(streams.READY, {FIELD: nowhere.model_dump_json()})
    step = unclassified(nowhere).model_dump_json()
    await scene.add(streams.intents("general_conversation"), {FIELD: step})
    for changes in ({"link": "not hex"}, {"engagement_id": 2**70}):
        await scene.add(streams.RESULTS, {FIELD: stray_result(scene.mark(), **changes)})
    yield


def stray_result(engagement, **changes):
    who = {"engagement_id": 1, "operator": "ann", "engagement": engagement}
    turn = {"seq": 1, "turn_id": "stray", "classified_intent": "help", "intent": "help"}
    events = [{"type": "remarked", "topic": "help"}]
    result = {"outcome": "answered", "events": events, "held": [], "held_total": 0, "link": "00"}
    return json.dumps(who | turn | result | changes)


class Fault(NamedTuple):
    apply: Callable
    needs: set[str]
    """The roles that no other fault may touch meanwhile."""
    target_seconds: float = 5


_EVERY_ROLE = set(role_services())
FAULTS = {
    **{f"kill -9 {role}": Fault(partial(kill_role, role), {role}) for role in role_services()},
    "kill -9 PostgreSQL's parent": Fault(partial(kill_server, "database"), _EVERY_ROLE),
    "kill -9 all of PostgreSQL": Fault(
        partial(kill_server, "database", children=True), _EVERY_ROLE
    ),
    "kill -9 Redis": Fault(partial(kill_server, "redis"), _EVERY_ROLE),
    "FLUSHALL": Fault(flush, _EVERY_ROLE),
    "a full Redis": Fault(fill_redis, _EVERY_ROLE),
    **{f"pause {role}": Fault(partial(pause, role), {role}) for role in READ_BY},
    "every message twice": Fault(double, {"relay"}),
    "malformed entries": Fault(malformed, set(READ_BY)),
    "poison": Fault(poison, set(READ_BY)),
    "a noisy operator": Fault(noisy_operator, {"bridge"}),
    "silent PostgreSQL": Fault(partial(silence, "database"), _EVERY_ROLE, STALL_SECONDS),
    "silent Redis": Fault(partial(silence, "redis"), _EVERY_ROLE, STALL_SECONDS),
    "the clock steps back": Fault(step_the_clock_back, _EVERY_ROLE),
    "an erasure on a full disk": Fault(erase_on_a_full_disk, _EVERY_ROLE),
    "a partition": Fault(partition, _EVERY_ROLE, STALL_SECONDS),
}


@cache
def impossible():
    """The faults that this machine does not allow, with the reason."""
    return {"a partition": why} if (why := why_no_namespaces()) else {}
