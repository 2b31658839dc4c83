"""The faults. Each is an async context manager that is entered at the moment of recovery."""

import asyncio
import json
import os
import signal
import time
from collections.abc import Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random
from typing import NamedTuple

import psutil
import pytest
from redis.exceptions import OutOfMemoryError

from sayso.outbox import streams
from sayso.outbox.streams import FIELD, GROUP
from sayso.schemas.turns import Ready
from sayso.servers.servers import server_pids
from sayso.workers.shell import unclassified
from tests.faults.clients import Client, Load
from tests.faults.fleet import Fleet, role_services
from tests.faults.model import DOOMED, FAILS_IN_ADMISSION, FAILS_IN_HANDLER, PRIVATE_WORD
from tests.faults.noise import Noise
from tests.support.product import eventually

MEGABYTE = 2**20
ALL_STREAMS = (*streams.WORKED, *streams.BROADCAST)
READ_BY = {
    "admit": [streams.TURNS],
    "classifier": [streams.READY],
    "handler": [stream for stream in streams.WORKED if stream.startswith("intents.")],
    "reply": [streams.RESULTS],
}


@dataclass
class Scene:
    fleet: Fleet
    clients: list[Client]
    load: Load
    random: Random
    noise: Noise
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
async def noisy_operator(scene):
    async with scene.noise.made():
        yield


@asynccontextmanager
async def pause(role, scene):
    """Stops a worker that holds entries, and wakes it once every engagement has gone past them."""
    victim = scene.random.choice(scene.fleet.roles[role])

    async def holds_entries():
        redis, key = scene.fleet.streams.redis, scene.fleet.streams.key
        for stream in READ_BY[role]:
            if await redis.xpending_range(key(stream), GROUP, "-", "+", 1, victim.consumer):
                return True
        return False

    async def holds_none():
        assert time.monotonic() < stopped + 60, f"a paused {role} keeps its entries"
        await asyncio.sleep(0.1)
        return not await holds_entries()

    async def caught_or_missed():
        # A deadline, not a timeout: on Python 3.11 redis-py can swallow the cancellation.
        if await holds_entries():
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
}
