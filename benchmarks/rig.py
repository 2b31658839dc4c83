"""The private PostgreSQL and Redis that every contender uses, and a fresh place for each run."""

import itertools
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import asyncpg
import psutil
from redis.asyncio import Redis

from sayso.servers.servers import ServerUrls
from sayso.settings import Settings
from tests.support.servers import own_servers, server_pids


@dataclass(frozen=True)
class Plan:
    """How much to measure."""

    runs: int
    quick: bool
    contenders: tuple[str, ...]
    profile: Path | None = None
    program: Path | None = None
    baseline: Path | None = None

    @property
    def warm_seconds(self) -> float:
        return 2 if self.quick else 3

    @property
    def seconds(self) -> float:
        return 3 if self.quick else 5


@dataclass(frozen=True)
class Place:
    """One run's own database, stream prefix and data folder."""

    database_url: str
    redis_url: str
    prefix: str
    data_dir: Path
    program: Path | None = None


class Rig:
    def __init__(
        self, settings: Settings, urls: ServerUrls, scratch: Path, program: Path | None
    ) -> None:
        self._program = program
        self.scratch = scratch
        self._urls = urls
        self._names = (f"run_{count}" for count in itertools.count())
        pids = server_pids(settings)
        self.postgres = psutil.Process(pids.database)
        self.redis = psutil.Process(pids.redis)

    @asynccontextmanager
    async def place(self) -> AsyncIterator[Place]:
        name = next(self._names)
        url = self._urls.database.replace("/sayso?", f"/{name}?")
        await self._administer(f"CREATE DATABASE {name}")
        await self._administer("CHECKPOINT")  # No run pays for the writes of the one before.
        try:
            yield Place(url, self._urls.redis, name, self.scratch / name, self._program)
        finally:
            await self._administer(f"DROP DATABASE {name} WITH (FORCE)")
            async with Redis.from_url(self._urls.redis) as redis:
                await redis.flushall()

    async def versions(self) -> dict[str, str]:
        async with Redis.from_url(self._urls.redis) as redis:
            redis_version = (await redis.info("server"))["redis_version"]
        postgres_version = await self._administer("SHOW server_version")
        return {"PostgreSQL": postgres_version, "Redis": redis_version}

    async def _administer(self, statement: str) -> str:
        db = await asyncpg.connect(self._urls.database)
        try:
            return str(await db.fetchval(statement))
        finally:
            await db.close()


@asynccontextmanager
async def open_rig(program: Path | None = None) -> AsyncIterator[Rig]:
    with tempfile.TemporaryDirectory(prefix="sayso-bench-") as folder:
        scratch = Path(folder)
        settings = Settings(data_dir=scratch / "servers", database_url=None, redis_url=None)
        async with own_servers(settings) as urls:
            yield Rig(settings, urls, scratch, program)


def cpu_seconds(process: psutil.Process) -> float:
    """Of a process and its children, living or ended."""
    total = 0.0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            times = member.cpu_times()
            total += times.user + times.system + times.children_user + times.children_system
    return total
