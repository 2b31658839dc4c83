"""Times starting the private servers, and their return after `kill -9`."""

import asyncio
import logging
import os
import random
import signal
import statistics
import tempfile
import time
from pathlib import Path

from sayso.servers.programs import installed_programs
from sayso.servers.servers import reach_servers
from sayso.settings import Settings
from tests.support.servers import own_servers, server_pids

RUNS = 10


async def time_start(settings: Settings) -> float:
    began = time.perf_counter()
    async with own_servers(settings):
        return time.perf_counter() - began


async def time_return(settings: Settings, server: str) -> float:
    await asyncio.sleep(random.random())  # So that kills fall anywhere between two checks.
    killed = getattr(server_pids(settings), server)
    began = time.perf_counter()
    os.kill(killed, signal.SIGKILL)
    while getattr(server_pids(settings), server) in (None, killed):  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    async with reach_servers(settings):  # Entered once both servers answer.
        return time.perf_counter() - began


def report(what: str, seconds: list[float]) -> None:
    print(f"{what:<24} median {statistics.median(seconds):.2f} s, worst {max(seconds):.2f} s")


async def main(scratch: Path) -> None:
    folders = [
        Settings(data_dir=scratch / str(run), database_url=None, redis_url=None)
        for run in range(RUNS)
    ]
    await installed_programs(folders[0])
    report("start, new folder", [await time_start(settings) for settings in folders])
    report("start, existing folder", [await time_start(settings) for settings in folders])
    async with own_servers(folders[0]):
        for server in ("database", "redis"):
            report(f"kill -9 {server}", [await time_return(folders[0], server) for _ in folders])


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
