"""Under load, a second process runs the handlers' large transactions, which take half of the CPU.

It starts when the first large batch comes, and loads no model: search has been done by then.
"""

import asyncio
import gc
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import AsyncExitStack
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import uvloop

from sayso import logs
from sayso.store.database import BY_KEY, SERVING, Pool, open_pool

log = logging.getLogger(__name__)

MOST_QUEUED = 8

T = TypeVar("T")

_loop: asyncio.AbstractEventLoop
_pool: Pool
_stack = AsyncExitStack()


class SecondCore:
    def __init__(self, url: str) -> None:
        self._url = url
        self._process: ProcessPoolExecutor | None = None
        self._queued = 0

    async def run(self, work: Callable[..., Awaitable[T]], *arguments: object) -> T | None:
        """`work(pool, *arguments)`, which must be harmless to repeat. None means that the caller
        should do it: the process is starting or busy, or the work failed there."""
        if self._process is None:
            spawning = multiprocessing.get_context("spawn")
            watched, self._lifeline = spawning.Pipe(duplex=False)
            self._process = ProcessPoolExecutor(1, spawning, _start, (self._url, watched, work))
            self._started = self._process.submit(os.getpid)
        if not self._started.done() or self._queued >= MOST_QUEUED:
            return None
        self._queued += 1
        try:
            return await asyncio.wrap_future(self._process.submit(_run, work, *arguments))
        except BrokenExecutor:
            log.warning("the second process has ended; the next large batch starts another")
            self.close()
        except Exception:
            log.debug("failed in the second process", exc_info=True)
        finally:
            self._queued -= 1
        return None

    def close(self) -> None:
        if self._process:
            self._lifeline.close()
            self._process.shutdown()
            self._process = None


def _start(url: str, lifeline: Connection, work: object) -> None:
    """The process ends when `lifeline` closes, as it does if the parent is killed. `work` is
    passed so that its modules are imported before the first call."""
    global _loop, _pool
    logs.configure("WARNING")
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _loop = uvloop.new_event_loop()
    _pool = _loop.run_until_complete(_stack.enter_async_context(open_pool(url, SERVING | BY_KEY)))
    _loop.add_reader(_stack.enter_context(lifeline).fileno(), os._exit, 0)
    threading.Thread(target=_loop.run_forever, daemon=True).start()
    gc.freeze()
    gc.set_threshold(20_000)


def _run(work: Callable[..., Any], *arguments: object) -> Any:
    return asyncio.run_coroutine_threadsafe(work(_pool, *arguments), _loop).result()
