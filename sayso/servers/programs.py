"""The servers' programs, installed once into the cache that all data folders share."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sayso.errors import SaysoError
from sayso.servers import locks
from sayso.settings import Settings

# A data folder can be read only by the major version of PostgreSQL that made it.
POSTGRES_MAJOR = "18"
REDIS_MAJOR = "8"
PACKAGES = (f"postgresql {POSTGRES_MAJOR}.*", "pgvector", f"redis-server {REDIS_MAJOR}.*")


async def installed_programs(settings: Settings) -> Path:
    """The folder that holds `postgres`, `pg_dump`, `redis-server` and the rest."""
    cache = settings.cache_dir.expanduser().resolve()
    prefix = cache / f"postgresql-{POSTGRES_MAJOR}-redis-{REDIS_MAJOR}"
    # Packages have their prefix written into them, so they cannot be built aside and renamed.
    # This file, written last, tells a whole install from an interrupted one.
    complete = prefix / "complete"
    try:
        if not complete.exists():
            with _readable_by_all():
                cache.mkdir(parents=True, exist_ok=True)
            async with locks.held(cache / "install.lock"):
                if not complete.exists():
                    await _install(settings.conda_channel, prefix, cache / "downloads")
                    complete.touch()
    except OSError as error:
        raise SaysoError(
            f"cannot install the servers into {cache}: {error.strerror}; "
            "set SAYSO_CACHE_DIR to a folder that you can write to"
        ) from None
    return prefix / "bin"


async def _install(channel: str, prefix: Path, downloads: Path) -> None:
    # Imported here: rattler is slow to load, and only the first start needs it.
    from sayso.servers.download import download

    shutil.rmtree(prefix, ignore_errors=True)
    with _readable_by_all():
        await download(channel, PACKAGES, prefix, downloads)
    shutil.rmtree(downloads, ignore_errors=True)
    await asyncio.to_thread(os.sync)


@contextmanager
def _readable_by_all() -> Iterator[None]:
    """Under root another user runs the programs, whatever root's umask is."""
    previous = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(previous)
