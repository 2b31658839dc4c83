"""The private PostgreSQL: how its cluster is made, and how it is tuned."""

import asyncio
import os
import shutil
import subprocess
import sys
from pathlib import Path

import asyncpg

from sayso.errors import SaysoError
from sayso.servers.daemon import Daemon
from sayso.servers.folder import hand_over, unprivileged_user
from sayso.servers.programs import POSTGRES_MAJOR

CLUSTER_OPTIONS = (
    "--username=sayso",
    "--auth-local=trust",  # Reaching the socket takes the right to read the files beside it.
    "--auth-host=reject",
    "--encoding=UTF8",
    # The built-in provider's order never changes with the C library, so indexes stay valid.
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    # pg_trgm and full-text search still ask the C library what a letter is.
    "--locale=C",
    f"--lc-ctype={'en_US.UTF-8' if sys.platform == 'darwin' else 'C.UTF-8'}",
    "--no-instructions",
)

# Given on the command line, where neither a file nor ALTER SYSTEM can override them.
FIXED = {
    "listen_addresses": "",
    "unix_socket_directories": ".",
    "fsync": "on",
    "synchronous_commit": "on",
    "full_page_writes": "on",
    "wal_recycle": "off",  # A recycled segment would keep erased words until it is overwritten.
    # An ERROR can quote a value, so errors go to the client alone. "log" ranks above them.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_statement": "none",
    "log_parameter_max_length": "0",
}
if sys.platform == "darwin":
    FIXED["wal_sync_method"] = "fsync_writethrough"  # A plain fsync stops at the drive's cache.

# Written to the cluster's own postgresql.conf, where its owner can change them.
TUNING = {
    "shared_buffers": "128MB",
    "max_connections": "200",
    "jit": "off",
    "random_page_cost": "1.1",
    # The outbox is a queue: its dead rows must go before they slow the relay.
    "autovacuum_naptime": "15s",
    # Bounds the log that is replayed after a crash, and so the time until work resumes.
    "max_wal_size": "256MB",
    "wal_compression": "lz4",
    "log_checkpoints": "off",
}


class Postgres(Daemon):
    name = "postgres"
    title = "PostgreSQL"

    @property
    def url(self) -> str:
        # The port names the socket's file. Left out, a client would take it from PGPORT.
        return f"postgresql://sayso@/sayso?host={self.folder.short_path / self.name}&port=5432"

    async def answers(self) -> bool:
        try:
            connection = await asyncpg.connect(self.url, timeout=5)
        except asyncpg.TooManyConnectionsError:
            return True
        except (OSError, asyncpg.CannotConnectNowError, asyncpg.PostgresConnectionError):
            return False
        except asyncpg.PostgresError as error:
            raise SaysoError(f"PostgreSQL refuses Sayso ({error}); see {self.log}") from None
        connection.terminate()
        return True

    async def prepare(self, programs: Path, lock: int) -> list[str]:
        if not self.home.exists():
            await self._create_cluster(programs, lock)
        self._check_version()
        # PostgreSQL would take a zombie, or a process that reused the pid, for a live server.
        for stale in ("postmaster.pid", ".s.PGSQL.5432.lock"):
            (self.home / stale).unlink(missing_ok=True)
        options = FIXED | {"cluster_name": self.folder.mark}
        flags = [f"--{name}={value}" for name, value in options.items()]
        return [str(programs / "postgres"), "-D", _as_seen_from_inside(self.home), *flags]

    def _check_version(self) -> None:
        try:
            version = (self.home / "PG_VERSION").read_text().strip()
        except FileNotFoundError:
            raise SaysoError(
                f"{self.home} is not a whole database; restore a backup into a new data folder"
            ) from None
        if version != POSTGRES_MAJOR:
            raise SaysoError(
                f"{self.home} was made by PostgreSQL {version}, not {POSTGRES_MAJOR}; back it up "
                "with the Sayso that made it, and restore that into a new data folder"
            )

    async def _create_cluster(self, programs: Path, lock: int) -> None:
        """Built aside and renamed, so that a cluster is either whole or absent."""
        draft = self.home.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        hand_over(draft)
        place = ["-D", _as_seen_from_inside(draft)]
        tuning = [f"--set={name}={value}" for name, value in TUNING.items()]
        initdb = [str(programs / "initdb"), *place, *CLUSTER_OPTIONS, *tuning]
        await self._run(initdb, draft, lock)
        alone = [str(programs / "postgres"), "--single", *place, "--exit_on_error=on", "postgres"]
        await self._run(alone, draft, lock, b"CREATE DATABASE sayso STRATEGY file_copy\n")
        draft.rename(self.home)
        for parent in (self.folder.path, self.folder.data_dir):
            sync(parent)

    async def _run(self, command: list[str], home: Path, lock: int, script: bytes = b"") -> None:
        child = self.spawn(command, home, lock, stdin=subprocess.PIPE)
        try:
            await asyncio.to_thread(child.communicate, script)
        except asyncio.CancelledError:
            child.terminate()
            await asyncio.to_thread(child.wait)
            raise
        if child.returncode != 0:
            raise self.failure("could not create its database")


def _as_seen_from_inside(home: Path) -> str:
    """A path to `home` for a process that starts in it.

    Root enters the folder before it becomes the unprivileged user. Through /proc that user needs
    no right to the folders above, so they can stay closed, /root included.
    """
    return "/proc/self/cwd" if unprivileged_user() else str(home)


def sync(path: Path) -> None:
    """Puts a file's bytes, or a folder's names, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
