"""Starts `sayso serve` as a process that outlives this one and its terminal."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

from sayso.errors import SaysoError
from sayso.servers import locks, serving
from sayso.servers.daemon import rotate
from sayso.settings import Settings


async def detach(settings: Settings) -> str:
    """Returns once the folder is served, by a new process or by one that was there: what to say."""
    data_dir = settings.data_dir
    try:
        data_dir.mkdir(0o700, parents=True, exist_ok=True)
        # Several assistants can start at one moment. The first starts the server for them all.
        async with locks.held(data_dir / "detach.lock"):
            while serving.server_of(data_dir):
                if url := serving.url_in(data_dir):
                    return f"Sayso is already running at {url}"
                await asyncio.sleep(0.1)
            return await _start(settings, data_dir / "serve.log")
    except OSError as error:
        raise serving.unwritable(data_dir, error) from None


async def _start(settings: Settings, log: Path) -> str:
    print(f"Starting Sayso. Its log is {log}", file=sys.stderr)
    rotate(log)
    log.touch(0o600)
    flags = f"--data-dir={settings.data_dir}", f"--host={settings.host}", f"--port={settings.port}"
    with log.open("a+", errors="replace") as errors:
        start = errors.tell()
        # Not asyncio's subprocess, which would be killed along with this loop.
        child = subprocess.Popen(  # noqa: ASYNC220
            # -P: the current folder may be any project's, with modules that shadow Sayso's own.
            [sys.executable, "-P", "-m", "sayso", "serve", *flags],
            # Any process of this user can read a server's environment, and it needs no token.
            env={name: value for name, value in os.environ.items() if name != "SAYSO_TOKEN"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,  # the sign-in link is kept out of the log
            stderr=errors,
            text=True,
            start_new_session=True,
        )
        assert child.stdout
        try:
            if announcement := await asyncio.to_thread(child.stdout.readline):
                return announcement.strip()
        except asyncio.CancelledError:
            child.terminate()
            raise
        child.wait()
        errors.seek(start)
        last = errors.read().strip().rpartition("\n")[2]
    if last.startswith("sayso: "):
        raise SaysoError(last.removeprefix("sayso: "))
    raise SaysoError(f"the server stopped as it started; see {log}")
