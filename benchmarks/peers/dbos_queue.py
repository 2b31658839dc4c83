"""DBOS: a workflow of three steps, on a queue partitioned by conversation."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from dbos import DBOS, SetEnqueueOptions
from psycopg import RawCursor
from psycopg_pool import ConnectionPool

from benchmarks.peers import work

QUEUE = "turns"
RUNNING = 64
WRITERS = 16
ENQUEUERS = 4
POLL_SECONDS = 0.05
"""Only a fallback: each enqueue wakes the queue."""


@asynccontextmanager
async def turn_taker(url: str) -> AsyncIterator[work.TakeTurn]:
    loop = asyncio.get_running_loop()
    waiting: dict[str, asyncio.Future[str]] = {}
    pool = ConnectionPool(
        url,
        max_size=WRITERS,
        open=True,
        kwargs={
            "autocommit": True,
            "cursor_factory": RawCursor,
            "prepare_threshold": 0,
            "options": "-c enable_seqscan=off",
        },
    )
    DBOS(
        config={
            "name": "bench",
            "system_database_url": url,
            "log_level": "WARNING",
            "sys_db_pool_size": RUNNING + ENQUEUERS + 4,
            "db_engine_kwargs": {"pool_pre_ping": False},
        }
    )
    classify = DBOS.step()(work.classify)
    reply = DBOS.step()(work.reply)

    @DBOS.step()
    def write(turn: work.Turn, command: work.Command) -> work.Written:
        with pool.connection() as db:
            before = None
            if command.get("edit"):
                [[before]] = db.execute(work.CONTENT, (turn["engagement"], command["number"]))
            rows = db.execute(*work.statement(turn, command, before)).fetchall()
        return {"before": before, "rows": rows}

    @DBOS.workflow()
    def converse(turn: work.Turn) -> None:
        command = classify(turn)
        answer = reply(turn, command, write(turn, command))
        # Handed over in memory once its step is recorded: waiting on the handle would poll.
        loop.call_soon_threadsafe(waiting.pop(turn["engagement"]).set_result, answer)

    def enqueue(turn: work.Turn) -> None:
        with SetEnqueueOptions(queue_partition_key=turn["engagement"]):
            DBOS.enqueue_workflow(QUEUE, converse, turn)
        DBOS.wake_queue(QUEUE)

    async def take_turn(turn: work.Turn) -> str:
        answer: asyncio.Future[str] = loop.create_future()
        waiting[turn["engagement"]] = answer
        await loop.run_in_executor(enqueuers, enqueue, turn)
        return await answer

    DBOS.launch()
    await DBOS.register_queue_async(
        QUEUE,
        partition_concurrency=1,
        worker_concurrency=RUNNING,
        polling_interval_sec=POLL_SECONDS,
    )
    with pool, ThreadPoolExecutor(ENQUEUERS) as enqueuers:
        yield take_turn
