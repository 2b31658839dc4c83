"""Memory under long load, with many sockets open. It is run once."""

import asyncio
import itertools
import resource
import statistics
from collections.abc import AsyncIterator
from contextlib import suppress
from time import perf_counter

import psutil

from benchmarks.contenders import SAYSO, contender
from benchmarks.doors import socket_door
from benchmarks.final_state import check_final_state
from benchmarks.load import ENGAGEMENTS, conversations
from benchmarks.pacing import flat_out, timed_turn
from benchmarks.results import Sample
from benchmarks.rig import Plan, Rig
from benchmarks.targets import FIFTHS
from sayso.errors import SaysoError

SOCKETS = 2_000
SECONDS, QUICK_SECONDS = 600, 15
SHIFT_SECONDS = 3
MB = 1_000_000


async def soak(rig: Rig, plan: Plan) -> AsyncIterator[Sample]:
    _allow_files(2 * SOCKETS)
    talks = conversations(SOCKETS)
    shifts = itertools.cycle(talks[at : at + ENGAGEMENTS] for at in range(0, SOCKETS, ENGAGEMENTS))
    readings: dict[str, list[float]] = {SAYSO: [], "PostgreSQL": [], "Redis": []}

    async def watch(server: psutil.Process) -> None:
        while True:
            readings[SAYSO].append(
                sum(p.memory_info().rss for p in (server, *server.children())) / MB
            )
            readings["Redis"].append(rig.redis.memory_info().rss / MB)
            readings["PostgreSQL"].append(await asyncio.to_thread(_shared_once, rig.postgres))
            await asyncio.sleep(1)

    async with rig.place() as place, contender(SAYSO, place) as server:
        async with socket_door(place, talks) as ask, asyncio.TaskGroup() as group:
            watcher, began, turns = group.create_task(watch(server)), perf_counter(), 0
            while (seconds := perf_counter() - began) < (QUICK_SECONDS if plan.quick else SECONDS):
                shift = next(shifts)
                turns += await flat_out(ask, shift, SHIFT_SECONDS)
                await timed_turn(ask, shift[0], shift[0].question())  # keeps both models in use
            watcher.cancel()
        await check_final_state(place.database_url, talks)
    for subject, megabytes in readings.items():
        rate = {"turns/s": turns / seconds} if subject == SAYSO else {}
        yield Sample(subject, _over_time(megabytes) | rate)


def _over_time(megabytes: list[float]) -> dict[str, float]:
    edges = [len(megabytes) * part // len(FIFTHS) for part in range(len(FIFTHS) + 1)]
    medians = (statistics.median(megabytes[start:end]) for start, end in itertools.pairwise(edges))
    return dict(zip(FIFTHS, medians, strict=True)) | {"peak MB": max(megabytes)}


def _shared_once(postgres: psutil.Process) -> float:
    """Its processes share their buffers, which a sum of resident sizes would count many times."""
    total = 0
    for process in (postgres, *postgres.children()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss if psutil.LINUX else process.memory_info().rss
    return total / MB


def _allow_files(count: int) -> None:
    """The server inherits the limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < count:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (count, hard))
        except ValueError:
            raise SaysoError(f"the soak needs {count} open files; raise `ulimit -Hn`") from None
