"""The private Redis.

It writes nothing to disk. PostgreSQL is the record and the sweeper sends unfinished work again
from there, so a file would add no safety: only a second copy of people's words, a slower
restart, and a way for a torn file to keep Redis from starting.
"""

import asyncio
from contextlib import closing
from pathlib import Path

from sayso.servers.daemon import Daemon

SOCKET = "redis.sock"

OPTIONS = {
    "port": "0",
    "unixsocket": SOCKET,
    "unixsocketperm": "600",
    "save": "",
    "appendonly": "no",
    "maxmemory-policy": "noeviction",
    "set-proc-title": "no",  # Keeps the folder's mark in its command line.
    "crash-log-enabled": "no",  # A crash report quotes the command that was running.
    "loglevel": "warning",
}


class Redis(Daemon):
    name = "redis-server"
    title = "Redis"

    @property
    def socket(self) -> Path:
        return self.folder.short_path / self.name / SOCKET

    @property
    def url(self) -> str:
        return f"unix://{self.socket}"

    async def answers(self) -> bool:
        try:
            async with asyncio.timeout(5):
                reader, writer = await asyncio.open_unix_connection(str(self.socket))
                with closing(writer):
                    writer.write(b"PING\r\n")
                    return await reader.readline() == b"+PONG\r\n"
        except OSError:
            return False

    async def prepare(self, programs: Path, lock: int) -> list[str]:
        self.home.mkdir(exist_ok=True)
        options = OPTIONS | {
            "maxmemory": f"{self.settings.redis_megabytes}mb",
            "syslog-ident": self.folder.mark,
        }
        flags = [word for name, value in options.items() for word in (f"--{name}", value)]
        return [str(programs / "redis-server"), *flags]
