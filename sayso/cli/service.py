"""Runs a long-lived process until it is told to stop."""

import asyncio
import gc
from collections.abc import Awaitable
from contextlib import suppress

import uvloop

from sayso import logs
from sayso.cli.stoppable import run_stoppable
from sayso.runtime import Process
from sayso.settings import Settings


def run_service(settings: Settings, work: Awaitable[None]) -> int:
    logs.configure(settings.log_level)
    with suppress(KeyboardInterrupt):
        run_stoppable(work, loop_factory=uvloop.new_event_loop)
    return 0


async def until_stopped(process: Process) -> None:
    # What start-up made lives as long as the process, so the collector need not walk it again.
    gc.freeze()
    gc.set_threshold(20_000)
    await process.until(asyncio.Event())
