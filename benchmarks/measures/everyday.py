"""Starting, idling and `sayso say`, on a server that runs its own PostgreSQL and Redis."""

import asyncio
import statistics
from collections.abc import AsyncIterator
from time import perf_counter

import httpx2

from benchmarks.contenders import SAYSO, contact, environment, program, started
from benchmarks.final_state import check_final_state
from benchmarks.load import Conversation, WrongResult
from benchmarks.pacing import answered_within
from benchmarks.results import Sample
from benchmarks.rig import Plan, Rig, cpu_seconds
from sayso.servers.servers import reach_servers
from sayso.settings import Settings

SAYS = 5
SETTLE_SECONDS = 2


async def everyday(rig: Rig, plan: Plan) -> AsyncIterator[Sample]:
    settings = Settings(data_dir=rig.scratch / "everyday", database_url=None, redis_url=None)
    variables = environment(SAYSO_DATA_DIR=str(settings.data_dir))
    serve = [program("sayso"), "serve", "--port", "0"]
    talk = Conversation("main")
    async with started(SAYSO, serve, variables):
        pass  # The first start makes the database. Those after it are warm.
    for _ in range(plan.runs):
        began = perf_counter()
        async with started(SAYSO, serve, variables) as server:
            start = await _healthy_at(contact(settings.data_dir).url) - began
            say = statistics.median([await _say(talk.speak().text, variables) for _ in range(SAYS)])
            await asyncio.sleep(SETTLE_SECONDS)
            before, began = cpu_seconds(server), perf_counter()  # Both servers are its children.
            await asyncio.sleep(2 * plan.seconds)
            idle = 100 * (cpu_seconds(server) - before) / (perf_counter() - began)
            async with reach_servers(settings) as urls:
                await check_final_state(urls.database, [talk])
        yield Sample(SAYSO, {"idle CPU %": idle, "warm start s": start, "say s": say})


async def _healthy_at(url: str) -> float:
    # Plain HTTP on loopback: loading the system's certificates would only add to the time.
    async with httpx2.AsyncClient(trust_env=False, verify=False) as http, answered_within(0):
        while (await http.get(f"{url}/healthz")).is_error:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return perf_counter()


async def _say(text: str, variables: dict[str, str]) -> float:
    began = perf_counter()
    child = await asyncio.create_subprocess_exec(
        program("sayso"), "say", text, env=variables, stdout=asyncio.subprocess.DEVNULL
    )
    if status := await child.wait():
        raise WrongResult(f"`sayso say` ended with status {status}")
    return perf_counter() - began
