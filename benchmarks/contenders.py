"""Starts a contender as a process of its own."""

import asyncio
import json
import os
import signal
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path

import psutil

from benchmarks.rig import Place
from sayso.client.contact import Contact
from sayso.errors import SaysoError
from sayso.paths import contact_file

SAYSO = "Sayso"
PEERS = ("DBOS", "LangGraph")
CEILING = "asyncpg"
BASELINE = "Release 0.2.0"
CONTENDERS = (SAYSO, *PEERS, CEILING)

START_SECONDS = 300
"""Room for a first start, which downloads the local model."""
_KEPT = ("SAYSO_CACHE_DIR", "SAYSO_MODEL_DIR", "SAYSO_CONDA_CHANNEL")
_DROPPED = ("SAYSO_", "ANTHROPIC_", "DBOS", "LANGSMITH_", "LANGCHAIN_")


def environment(**settings: str) -> dict[str, str]:
    """The defaults, whatever the shell has set: above all, no real model and no tracing."""
    inherited = os.environ.items()
    return {k: v for k, v in inherited if k in _KEPT or not k.startswith(_DROPPED)} | settings


def program(name: str) -> str:
    return str(Path(sys.executable).with_name(name))


def contact(data_dir: Path) -> Contact:
    written = json.loads(contact_file(data_dir).read_text())
    return Contact(written["url"], written["token"])


@asynccontextmanager
async def contender(name: str, place: Place, **settings: str) -> AsyncIterator[psutil.Process]:
    if name == SAYSO:
        command = [str(place.program or program("sayso")), "serve", "--port", "0"]
    else:
        command = [sys.executable, "-m", "benchmarks.peers", name]
    variables = environment(
        SAYSO_DATA_DIR=str(place.data_dir),
        SAYSO_DATABASE_URL=place.database_url,
        SAYSO_REDIS_URL=place.redis_url,
        SAYSO_STREAM_PREFIX=place.prefix,
        SAYSO_TURNS_PER_MINUTE="0",
        **settings,
    )
    async with started(name, command, variables) as process:
        yield process


@asynccontextmanager
async def started(
    name: str, command: list[str], variables: Mapping[str, str]
) -> AsyncIterator[psutil.Process]:
    """Entered at the process's first line of output, which says that it is ready."""
    child = await asyncio.create_subprocess_exec(
        *command, env=variables, stdout=asyncio.subprocess.PIPE
    )
    assert child.stdout
    try:
        if not await asyncio.wait_for(child.stdout.readline(), START_SECONDS):
            await child.wait()
            raise SaysoError(f"{name} ended before it was ready; its own error is above")
        yield psutil.Process(child.pid)
    finally:
        if child.returncode is None:
            child.terminate()
        await child.communicate()


@asynccontextmanager
async def profiled(process: psutil.Process, file: Path | None) -> AsyncIterator[None]:
    """Samples the process with py-spy meanwhile, if there is a file to write."""
    if file is None:
        yield
        return
    form = {".svg": "flamegraph", ".json": "speedscope"}.get(file.suffix, "raw")
    options = ["--pid", str(process.pid), "--output", str(file), "--format", form]
    spy = await asyncio.create_subprocess_exec(
        *(program("py-spy"), "record", "--nonblocking", "--rate", "250", *options),
        stdout=asyncio.subprocess.DEVNULL,
    )
    try:
        yield
    finally:
        if spy.returncode is None:
            spy.send_signal(signal.SIGINT)
        await spy.wait()
    if spy.returncode:
        raise SaysoError("py-spy could not profile the server; its own error is above")
