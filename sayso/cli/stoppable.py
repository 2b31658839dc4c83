"""Runs a command so that it cleans up after itself, whichever way it is told to stop."""

import asyncio
import signal
from collections.abc import Awaitable, Callable
from typing import TypeVar

Result = TypeVar("Result")


def run_stoppable(
    work: Awaitable[Result], loop_factory: Callable[[], asyncio.AbstractEventLoop] | None = None
) -> Result:
    """`asyncio.run`, with SIGTERM and a closed terminal taken as Ctrl-C."""

    async def guarded() -> Result:
        task = asyncio.ensure_future(work)
        for number in (signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
                asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await task

    try:
        with asyncio.Runner(loop_factory=loop_factory) as runner:
            return runner.run(guarded())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
