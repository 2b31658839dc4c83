"""The `sayso` command as a real process."""

import asyncio
import json
import os
import secrets
import socket
import sys
from contextlib import suppress
from dataclasses import dataclass

from sayso.paths import contact_file

SAYSO = (sys.executable, "-m", "sayso")


def free_port():
    """Below the range that the system hands out, so that no connection takes it meanwhile."""
    while True:
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", 20_000 + secrets.randbelow(12_000)))
            return probe.getsockname()[1]


def environment(settings):
    """Points a process at a test's own database and streams."""
    return {
        "SAYSO_DATA_DIR": str(settings.data_dir),
        "SAYSO_DATABASE_URL": settings.database_url,
        "SAYSO_REDIS_URL": settings.redis_url,
        "SAYSO_STREAM_PREFIX": settings.stream_prefix,
        "SAYSO_OPERATOR": settings.operator,
    }


@dataclass
class Done:
    code: int
    out: str
    err: str


async def sayso(*words, env=None, stdin="", command=SAYSO, cwd=None):
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command,
        *map(str, words),
        env=os.environ | (env or {}),
        cwd=cwd,
        stdin=pipe,
        stdout=pipe,
        stderr=pipe,
    )
    out, err = await process.communicate(stdin.encode())
    return Done(process.returncode, out.decode(), err.decode())


class Serve:
    """`sayso serve` on a data folder. It keeps its port from start to start."""

    def __init__(self, data_dir, env=None, command=SAYSO, cwd=None):
        self.data_dir = data_dir
        self.env = {"SAYSO_DATA_DIR": str(data_dir), "SAYSO_TURNS_PER_MINUTE": "0"} | (env or {})
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = command
        self._cwd = cwd

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        self.process = await asyncio.create_subprocess_exec(
            *self._command,
            *("serve", "--port", str(self.port)),
            env=os.environ | self.env,
            cwd=self._cwd,
            stdout=asyncio.subprocess.PIPE,
        )
        announcement = (await self.process.stdout.readline()).decode()
        assert "is running" in announcement, "serve ended without becoming ready"
        self.link = announcement.split()[-1]
        self.token = json.loads(contact_file(self.data_dir).read_text())["token"]

    async def stop(self):
        if self.process.returncode is None:
            self.process.terminate()
        await self.process.communicate()
        return self.process.returncode

    async def kill(self):
        self.process.kill()
        await self.process.communicate()
