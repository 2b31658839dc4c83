"""The ceiling: the same work on asyncpg alone, with no queue, no checkpoint and no recovery."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from benchmarks.peers import work
from sayso.store.database import BY_KEY, open_pool

CONNECTIONS = 16


@asynccontextmanager
async def turn_taker(url: str) -> AsyncIterator[work.TakeTurn]:
    async with open_pool(url, BY_KEY, size=CONNECTIONS) as pool:

        async def take_turn(turn: work.Turn) -> str:
            command = work.classify(turn)
            return work.reply(turn, command, await work.write(pool, turn, command))

        yield take_turn
