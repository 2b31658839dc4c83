"""Servers that are not Sayso's own: PostgreSQL 15, Valkey and PgBouncer."""

import asyncio
import os
import shutil
import subprocess
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

from sayso.errors import SaysoError
from sayso.servers import locks
from sayso.servers.download import download
from sayso.settings import Settings
from sayso.store.database import connect
from tests.faults.network import PGBOUNCER, home_in, listening, pooler, server, unprivileged
from tests.support.process import free_port
from tests.support.product import eventually

PASSWORD = "sesame"


@dataclass
class Postgres:
    port: int
    certificate: Path

    def url(self, database, port=None, query=""):
        return f"postgresql://sayso:{PASSWORD}@127.0.0.1:{port or self.port}/{database}?{query}"


@pytest.fixture(scope="module")
async def programs():
    settings = Settings()
    prefix = settings.cache_dir / "tests-postgresql-15-valkey"
    settings.cache_dir.mkdir(parents=True, exist_ok=True)
    async with locks.held(prefix.with_suffix(".lock")):
        if not (prefix / "complete").exists():
            packages, downloads = ["postgresql 15.*", "valkey-server"], prefix / "downloads"
            await download(settings.conda_channel, packages, prefix, downloads)
            shutil.rmtree(downloads)
            (prefix / "complete").touch()
    return prefix / "bin"


@pytest.fixture(scope="module")
async def postgres(programs, scratch):
    """With a password, a self-signed certificate, and no pgvector."""
    home, port = home_in(scratch, "postgresql-15"), free_port()
    (home / "password").write_text(PASSWORD)
    for program, options in {
        "initdb": "-D db -U sayso -E UTF8 --no-sync --auth=scram-sha-256 --pwfile=password",
        "openssl": "req -x509 -newkey ed25519 -nodes -keyout db/server.key -out db/server.crt"
        " -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1",
    }.items():
        command = programs / program, *options.split()
        await asyncio.to_thread(subprocess.run, command, check=True, **unprivileged(home))
    running = Postgres(port, home / "db/server.crt")

    async def answers():
        with suppress(SaysoError):
            await (await connect(running.url("postgres"))).close()
            return True

    options = f"-D db -h 127.0.0.1 -p {port} --ssl=on --unix_socket_directories= --fsync=off"
    async with server(home, programs / "postgres", *options.split()):
        await eventually(answers)
        yield running


@pytest.fixture(scope="module")
async def valkey(programs, scratch):
    home, port = home_in(scratch, "valkey"), free_port()
    options = "--bind", "127.0.0.1", "--port", str(port), "--requirepass", PASSWORD, "--save", ""
    async with server(home, programs / "valkey-server", *options):
        await eventually(lambda: listening(port))
        yield f"redis://:{PASSWORD}@127.0.0.1:{port}"


@pytest.fixture(scope="module", params=["session", "transaction"])
async def pgbouncer(request, postgres, scratch):
    """Its port. conda-forge does not have it."""
    if PGBOUNCER is None:
        missing = pytest.fail if os.environ.get("SAYSO_REQUIRE_PGBOUNCER") else pytest.skip
        missing("PgBouncer is not installed; Debian and Homebrew have it as pgbouncer")
    behind = f"host=127.0.0.1 port={postgres.port}"
    async with pooler(scratch, behind, request.param, PASSWORD) as port:
        yield port
