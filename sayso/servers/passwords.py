"""In a locked folder the private servers demand a password, since whoever reaches their sockets
can act as anyone. It is made by the process that starts them, and kept only in memory."""

import hashlib
import secrets
from contextlib import suppress

from redis.asyncio import Redis as RedisClient

from sayso.servers.daemon import Daemon
from sayso.servers.folder import Folder
from sayso.store.database import connect

OWN = secrets.token_hex(24)
"""What this process would have the servers demand."""

_known = {OWN}


def learn(password: str) -> None:
    _known.add(password)


def with_password(url: str, password: str | None) -> str:
    """A server that demands no password takes any."""
    if password is None:
        return url
    url = url.replace("postgresql://sayso@", f"postgresql://sayso:{password}@", 1)
    return url.replace("unix://", f"unix://default:{password}@", 1)


class Password:
    """That of one folder's servers. Whoever changes it holds the folder's change lock."""

    def __init__(self, folder: Folder) -> None:
        self._digest_file = folder.path / "password.sha256"
        self._rules = folder.path / "postgres" / "pg_hba.conf"

    @property
    def demanded(self) -> bool:
        return self._digest_file.exists()

    @property
    def known(self) -> str | None:
        with suppress(FileNotFoundError):
            digest = self._digest_file.read_text()
            return next((password for password in _known if _digest(password) == digest), None)
        return None

    async def demand(self, daemons: list[Daemon]) -> None:
        password = self.known or OWN
        if not self.known:
            self._digest_file.write_text(_digest(password))
        for daemon in daemons:
            url = with_password(daemon.url, password)
            if daemon.name == "postgres":
                await self._demand_in_postgres(url, password)
            else:
                async with RedisClient.from_url(url) as redis:
                    await redis.execute_command(  # type: ignore[no-untyped-call]
                        "ACL", "SETUSER", "default", "resetpass", f"#{_digest(password)}"
                    )

    def lift(self) -> None:
        """For a PostgreSQL that is not running. Redis forgets its password by itself."""
        if self.demanded and self._rules.exists():
            self._rules.write_text("local all all trust\n")

    def forget(self) -> None:
        self.lift()
        self._digest_file.unlink(missing_ok=True)

    async def _demand_in_postgres(self, url: str, password: str) -> None:
        db = await connect(url, {"scram_iterations": "1"})  # a random password needs no stretching
        try:
            await db.execute(f"ALTER ROLE sayso PASSWORD '{password}'")
            self._rules.write_text("local all all scram-sha-256\n")
            await db.execute("SELECT pg_reload_conf()")
        finally:
            await db.close()


def _digest(password: str) -> str:
    return hashlib.sha256(password.encode()).hexdigest()
