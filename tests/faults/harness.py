"""A seeded run: load, a fault in each round, and then the checks."""

import asyncio
import math
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from random import Random

from sayso.settings import Settings
from sayso.store import tokens
from sayso.store.database import open_pool
from tests.faults import checks
from tests.faults.clients import HttpClient, Load, SocketClient
from tests.faults.faults import FAULTS, Scene, impossible
from tests.faults.fleet import run_fleet
from tests.faults.model import POISON_THE_DATABASE, Model
from tests.faults.noise import Noise
from tests.support.product import eventually

WINDOWS = (1, 1, 1, 1, 1, 1, 4, 4, 4, 8, 8, 8)
HTTP_CLIENTS = 4
MEMBER_EVERY = 5
SHORTEST_BURST = 100
STUCK_SECONDS = 150
"""A round that takes this long has failed. It is no measure of speed."""


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    turns: int = 50_000
    faults: int = 200
    at_once: int = 1
    """The most faults in one round."""
    crowd: int = 1
    """Multiplies the 16 clients."""
    stuck_seconds: float = Settings.model_fields["stuck_seconds"].default
    local_model: bool = True
    pooler: str | None = None
    """PgBouncer's mode, if the roles are to reach PostgreSQL through it."""
    kinds: tuple[str, ...] = tuple(FAULTS)


@dataclass
class Figures:
    turns: int = 0
    erasures: int = 0
    seconds: float = 0
    resumed: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """By kind of fault: each time, how long its slowest engagement took to resume."""
    stalls: list[float] = field(default_factory=list)


async def run(folder, plan, progress=lambda line: None):
    """Raises AssertionError, perhaps in a group, at the first broken promise."""
    random, figures, started = Random(plan.seed), Figures(), time.monotonic()
    async with (
        run_fleet(folder, plan.stuck_seconds, plan.local_model, plan.pooler) as fleet,
        open_pool(fleet.urls.database, size=1) as db,
    ):
        await db.execute(POISON_THE_DATABASE)
        load = Load(plan.crowd)
        clients, noise = await _clients(fleet, db, load, plan), await Noise.of(fleet, db)
        scene = Scene(fleet, clients, load, random, noise, db)
        figures.stalls = scene.stalls
        async with asyncio.TaskGroup() as group:
            talking = [group.create_task(client.run()) for client in scene.clients]
            rounds = _schedule(random, plan)
            for number, kinds in enumerate(rounds, 1):
                due = math.ceil(plan.turns * number / len(rounds)) - load.answered
                name = f"round {number}/{len(rounds)} ({', '.join(kinds)})"
                async with _bounded(name):
                    waits = await _round(scene, db, kinds, max(due, SHORTEST_BURST))
                for kind, wait in zip(kinds, waits, strict=True):
                    figures.resumed[kind].append(wait)
                progress(f"{time.monotonic() - started:4.0f} s  {name}: {max(waits):.2f} s")
            async with _bounded("the last turns"):
                await scene.resumes()
                load.ending = True
                await asyncio.wait(talking)
        progress(f"{time.monotonic() - started:4.0f} s  checking {load.answered:,} turns")
        await _check(scene, db)
    figures.turns, figures.seconds = load.answered, time.monotonic() - started
    figures.erasures = len(load.erased)
    return figures


async def _clients(fleet, db, load, plan):
    operators = [await tokens.create(db, name) for name in ("ann", "bob", "cy")]
    bridges = [replica.url for replica in fleet.roles["bridge"]]
    clients = []
    for index, window in enumerate((*WINDOWS, *[None] * HTTP_CLIENTS) * plan.crowd):
        model = Model(f"e{index}", Random(f"{plan.seed}/{index}"))
        common = model, operators[index % 3], bridges[:: -1 if index % 2 else 1], load
        clients.append(SocketClient(*common, window=window) if window else HttpClient(*common))
        if index % MEMBER_EVERY == 0:
            await clients[-1].join(fleet.http, operators[(index + 1) % 3])
    return clients


def _schedule(random, plan):
    """The faults of each round. Every kind comes once before any comes again."""
    rounds, possible = [], [kind for kind in plan.kinds if kind not in impossible()]
    for done in range(0, plan.faults, len(possible)):
        cycle = []
        for kind in random.sample(possible, min(len(possible), plan.faults - done)):
            for kinds in cycle:
                clash = any(FAULTS[kind].needs & FAULTS[other].needs for other in kinds)
                if len(kinds) < plan.at_once and not clash:
                    kinds.append(kind)
                    break
            else:
                cycle.append([kind])
        rounds += cycle
    return rounds


async def _round(scene, db, kinds, turns):
    load = scene.load

    async def answered(count):
        async def reached():
            return load.answered >= count

        await eventually(reached)

    async def erased():
        return len(load.erased) > already_erased

    async def all_buried():
        return not await checks.missing_dead_letters(db, scene.buried[already_buried:])

    async def suffer(kind):
        async with FAULTS[kind].apply(scene):
            slowest = max(await scene.resumes())
            await answered(load.quota)
            await eventually(erased)
        return slowest

    already_buried, already_erased = len(scene.buried), len(load.erased)
    load.quota = load.answered + turns
    load.nudge()
    await answered(load.answered + turns * scene.random.uniform(0.2, 0.6))
    # An erasure starts just ahead of the fault, so that over a run every stage of one is hit.
    eraser = scene.an_owner().model
    eraser.plans.append(eraser.erase)
    await answered(load.answered + scene.random.randrange(3 * len(scene.clients)))
    waits = await asyncio.gather(*map(suffer, kinds))
    await checks.no_stream_holds(scene.fleet, load.erased[already_erased:])
    await eventually(all_buried)
    await scene.fleet.healthy(scene.fleet.replicas)
    return waits


async def _check(scene, db):
    fleet = scene.fleet
    for client in scene.clients:
        async with _bounded(f"reading {client.model.name} back"):
            await checks.memory_matches_the_model(fleet, client)
            await checks.stored_replies_are_those_received(fleet, client)
    await checks.no_turn_is_extra_or_open(db, scene.clients)
    await checks.no_stream_holds(fleet, scene.load.erased)
    await checks.no_table_holds(db, scene.load.erased)
    assert not await checks.missing_dead_letters(db, scene.buried)
    await checks.health_checks_pass(fleet)
    checks.logs_hold_no_words(fleet)
    await checks.audits_pass(fleet)


@asynccontextmanager
async def _bounded(what):
    try:
        async with asyncio.timeout(STUCK_SECONDS):
            yield
    except TimeoutError as error:
        raise AssertionError(f"{what}: stuck for {STUCK_SECONDS} s") from error
