"""The services of compose.yaml, as plain processes on private servers."""

import asyncio
import os
import re
import socket
import subprocess
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import yaml

from sayso.outbox.streams import Streams
from sayso.servers.servers import ServerUrls, reach_servers
from sayso.settings import Settings
from tests.faults.forking import Forked
from tests.faults.network import Link, linked, pooler
from tests.support.process import SAYSO, free_port

COMPOSE = Path(__file__).parents[2] / "compose.yaml"
CONTAINER_PORT = "8470"
DOT_ENV = {"SAYSO_TURNS_PER_MINUTE": "0", "POSTGRES_PASSWORD": "-", "REDIS_PASSWORD": "-"}
_VARIABLE = re.compile(r"\$\{(\w+):[-?]([^}]*)\}")
_INHERITED = {"SAYSO_CACHE_DIR", "SAYSO_MODEL_DIR"}


def role_services():
    services = yaml.safe_load(COMPOSE.read_text())["services"]
    return {name: service for name, service in services.items() if "build" in service}


class Replica:
    def __init__(self, service, overrides, log, port):
        self.log = log
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.process = None
        self._words = list(map(self._on_own_port, service["command"][1:]))
        self.health_check = [self._on_own_port(word) for word in service["healthcheck"]["test"][1:]]
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name in _INHERITED or not name.startswith(("SAYSO_", "ANTHROPIC_"))
        }
        composed = {
            name: _VARIABLE.sub(lambda found: DOT_ENV.get(found[1], found[2]), value)
            for name, value in service["environment"].items()
        }
        self.environment = inherited | composed | overrides

    @property
    def consumer(self):
        return f"{socket.gethostname()}-{self.process.pid}"

    def start(self):
        self.process = Forked(self._words, self.environment, self.log)

    def start_by_command(self, *prefix):
        with self.log.open("ab") as log:
            command = *prefix, *SAYSO, *self._words
            self.process = subprocess.Popen(command, env=self.environment, stdout=log, stderr=log)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def assert_alive(self):
        code = self.process.poll()
        assert code is None, f"{self.log.stem} exited with {code}: {self.log.read_text()[-1500:]}"

    def _on_own_port(self, word):
        return word.replace(CONTAINER_PORT, str(self.port))


@dataclass
class Fleet:
    settings: Settings
    urls: ServerUrls
    streams: Streams
    http: httpx.AsyncClient
    roles: dict[str, list[Replica]]
    links: dict[str, Link]
    overrides: dict[str, str]

    @property
    def replicas(self):
        return [replica for replicas in self.roles.values() for replica in replicas]

    def another(self, role, **overrides):
        """A replica that is no member of the fleet, and is not yet started."""
        log = self.roles[role][0].log.with_name(f"{role}-extra.log")
        return Replica(role_services()[role], self.overrides | overrides, log, free_port())

    async def healthy(self, replicas):
        for replica in replicas:
            while not await self._answers(replica):
                replica.assert_alive()
                await asyncio.sleep(0.05)

    async def restart_servers(self):
        """Starts whichever is not running, and returns once both answer."""
        async with reach_servers(self.settings):
            pass

    async def _answers(self, replica):
        with suppress(httpx.TransportError):
            return (await self.http.get(f"{replica.url}/healthz")).status_code == 200
        return False


@asynccontextmanager
async def run_fleet(folder, stuck_seconds, local_model, pool_mode=None):
    settings = Settings(data_dir=folder / "data", database_url=None, redis_url=None)
    (folder / "logs").mkdir(parents=True)
    async with (
        reach_servers(settings, create=True) as urls,
        httpx.AsyncClient(timeout=60, trust_env=False, verify=False) as http,
        AsyncExitStack() as stack,
    ):
        reached = urls
        if pool_mode:
            # PgBouncer runs as another user, who cannot open the server's socket.
            inner, _ = await stack.enter_async_context(linked(urls))
            behind = f"host=127.0.0.1 port={urlsplit(inner.database).port}"
            port = await stack.enter_async_context(pooler(folder, behind, pool_mode))
            reached = replace(urls, database=f"postgresql://sayso@127.0.0.1:{port}/sayso")
        reached, links = await stack.enter_async_context(linked(reached))
        # All that differs from the containers.
        overrides = {
            "SAYSO_DATABASE_URL": reached.database,
            "SAYSO_REDIS_URL": reached.redis,
            "SAYSO_STUCK_SECONDS": str(stuck_seconds),
            "SAYSO_LOCAL_MODEL": str(local_model),
            "SAYSO_STREAM_RETENTION_SECONDS": "10",  # so that the streams are quick to search
            "SAYSO_HOST": "127.0.0.1",
            "SAYSO_DATA_DIR": str(settings.data_dir),
        }
        ports = _distinct_ports()
        roles = {
            name: [
                Replica(service, overrides, folder / "logs" / f"{name}-{copy}.log", next(ports))
                for copy in range(service["deploy"]["replicas"])
            ]
            for name, service in role_services().items()
        }
        fleet = Fleet(settings, urls, Streams(urls.redis, "sayso"), http, roles, links, overrides)
        try:
            # The first fork blocks this process, and so the links, while the modules load.
            for _, *others in roles.values():
                for replica in others:
                    replica.start()
            for first, *_ in roles.values():
                first.start_by_command()
            await fleet.healthy(fleet.replicas)
            yield fleet
        finally:
            for replica in fleet.replicas:
                replica.kill()
            await fleet.streams.aclose()


def _distinct_ports():
    given = set()
    while True:
        if (port := free_port()) not in given:
            given.add(port)
            yield port
