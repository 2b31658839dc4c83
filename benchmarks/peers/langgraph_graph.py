"""LangGraph: a graph of three nodes, a thread for each conversation, checkpointed in step."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypedDict

from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.graph import START, StateGraph

from benchmarks.peers import work
from sayso.store.database import BY_KEY, Pool, open_pool

SAVERS = 80
"""A saver holds a lock around every query, even on a pool, so each turn borrows one of several."""
WRITERS = 16
NO_SCANS = "&options=-c%20enable_seqscan%3Doff"
"""As Sayso does: a plan prepared while the tables were empty would go on scanning them."""


class State(TypedDict, total=False):
    turn: work.Turn
    command: work.Command
    written: work.Written
    reply: str


def _graph(pool: Pool) -> StateGraph[State]:
    # Coroutines all, since LangGraph would hand a plain function to a thread.
    async def classify(state: State) -> State:
        return {"command": work.classify(state["turn"])}

    async def write(state: State) -> State:
        return {"written": await work.write(pool, state["turn"], state["command"])}

    async def reply(state: State) -> State:
        return {"reply": work.reply(state["turn"], state["command"], state["written"])}

    return StateGraph(State).add_sequence([classify, write, reply]).add_edge(START, "classify")


@asynccontextmanager
async def turn_taker(url: str) -> AsyncIterator[work.TakeTurn]:
    free: asyncio.Queue[Any] = asyncio.LifoQueue()

    async def take_turn(turn: work.Turn) -> str:
        graph = await free.get()
        try:
            thread = {"configurable": {"thread_id": turn["engagement"]}}
            return str((await graph.ainvoke({"turn": turn}, thread, durability="sync"))["reply"])
        finally:
            free.put_nowait(graph)

    async with AsyncExitStack() as stack:
        pool = await stack.enter_async_context(open_pool(url, BY_KEY, size=WRITERS))
        for _ in range(SAVERS):
            saver = await stack.enter_async_context(
                AsyncPostgresSaver.from_conn_string(url + NO_SCANS)
            )
            await saver.setup()
            free.put_nowait(_graph(pool).compile(checkpointer=saver))
        yield take_turn
