"""Runs one peer between the turns stream and the replies stream, until it is terminated."""

import asyncio
import gc
import sys
from importlib import import_module

import asyncpg
import uvloop

from benchmarks.peers.work import SCHEMA, Turn
from benchmarks.wire import Wire
from sayso.outbox.streams import REPLIES, TURNS
from sayso.settings import Settings

MODULES = {"DBOS": "dbos_queue", "LangGraph": "langgraph_graph", "asyncpg": "bare"}


async def serve(name: str, settings: Settings) -> None:
    assert settings.database_url and settings.redis_url
    db = await asyncpg.connect(settings.database_url)
    await db.execute(SCHEMA)
    await db.close()
    wire = Wire(settings.redis_url, settings.stream_prefix, reads=TURNS, writes=REPLIES)
    peer = import_module(f"benchmarks.peers.{MODULES[name]}")

    async def answer(turn: Turn) -> None:
        wire.send(await take_turn(turn))

    async with (
        peer.turn_taker(settings.database_url) as take_turn,
        asyncio.TaskGroup() as group,
        wire.running(lambda turn: group.create_task(answer(turn))),
    ):
        # The same tuning of the collector that `sayso serve` has.
        gc.freeze()
        gc.set_threshold(20_000)
        print("ready", flush=True)
        await asyncio.Event().wait()


uvloop.run(serve(sys.argv[1], Settings()))
