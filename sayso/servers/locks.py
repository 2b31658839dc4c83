"""Locks between processes. The kernel frees them when their holders die, so none goes stale."""

import asyncio
import fcntl
import math
import os
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

POLL_SECONDS = 0.02


@contextmanager
def opened(path: Path) -> Iterator[int]:
    """A lock file's descriptor. A lock on it ends when the last copy of it is closed."""
    descriptor = os.open(path, os.O_RDONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


async def acquire(descriptor: int, *, shared: bool = False, patience: float = math.inf) -> bool:
    """Whether the lock was had within `patience` seconds. It polls, so it can be cancelled."""
    deadline = time.monotonic() + patience
    while True:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                return False
            await asyncio.sleep(POLL_SECONDS)
        else:
            return True


@asynccontextmanager
async def held(path: Path, *, shared: bool = False) -> AsyncIterator[None]:
    with opened(path) as descriptor:
        await acquire(descriptor, shared=shared)
        yield


async def is_free(path: Path) -> bool:
    with opened(path) as descriptor:
        return await acquire(descriptor, patience=0)
