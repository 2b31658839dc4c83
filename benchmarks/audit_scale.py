"""Time and peak memory of `audit verify` and `audit replay`, as the record grows.

python -m benchmarks.audit_scale [TURNS ...]
"""

import asyncio
import logging
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from sayso.outbox import streams
from sayso.runtime import running
from sayso.schemas.turns import Submission
from sayso.servers.servers import ServerUrls
from sayso.settings import Settings
from tests.support.servers import own_servers

ENGAGEMENTS = 100


async def grow(settings: Settings, urls: ServerUrls, rounds: range) -> None:
    """Each round is one turn in every engagement: a note, then its commit, by turns."""
    roles = ("admit", "classifier", "handler", "reply", "sweeper")
    async with running(settings, urls, roles=roles) as process:
        for turn in rounds:
            number = turn // 2 + 1
            text = f"commit {number}" if turn % 2 else f"note: Crate {number} is in the shed"
            sent = (
                Submission(turn_id=str(turn), text=text, operator="me", engagement=f"room-{room}")
                for room in range(ENGAGEMENTS)
            )
            await process.streams.publish([streams.message(streams.TURNS, entry) for entry in sent])
            replied = "SELECT count(*) FROM replies WHERE engagement_id = ANY($1) AND seq = $2"
            ids = "SELECT array_agg(id) FROM engagements"
            pool = process.pool
            while await pool.fetchval(replied, await pool.fetchval(ids), turn + 1) < ENGAGEMENTS:  # noqa: ASYNC110
                await asyncio.sleep(0.02)


async def measure(settings: Settings, action: str) -> str:
    began = time.perf_counter()
    child = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "sayso", "audit", action, "--data-dir", settings.data_dir),
        stdout=asyncio.subprocess.DEVNULL,
    )
    watched, peak, cpu = psutil.Process(child.pid), 0, 0.0
    while child.returncode is None:
        await asyncio.sleep(0.05)
        with suppress(psutil.NoSuchProcess):
            peak, cpu = max(peak, watched.memory_info().rss), sum(watched.cpu_times()[:2])
    if child.returncode:
        raise SystemExit(f"audit {action} exited with {child.returncode}")
    return f"{action} {time.perf_counter() - began:.1f} s, CPU {cpu:.1f} s, {peak / 2**20:.0f} MiB"


async def main(folder: Path, sizes: list[int]) -> None:
    settings = Settings(
        data_dir=folder,
        database_url=None,
        redis_url=None,
        anthropic_api_key=None,
        local_model=False,
    )
    done = 0
    async with own_servers(settings) as urls:
        for rounds in sorted(size // ENGAGEMENTS for size in sizes):
            await grow(settings, urls, range(done, rounds))
            done = rounds
            figures = [await measure(settings, action) for action in ("verify", "replay")]
            print(f"{rounds * ENGAGEMENTS:>9,} turns: {'; '.join(figures)}", flush=True)


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch), [int(size) for size in sys.argv[1:]] or [4_000, 40_000]))
