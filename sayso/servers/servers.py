"""Gives a command its PostgreSQL and Redis: the configured ones, or else private ones.

Everything that uses a folder's private servers holds `users.lock`, shared. The first to come
starts them and the last to leave stops them, each under `change.lock`. So commands and `serve`
can come and go in any order, and one that is killed just leaves the servers to the next.

A command gets the servers of a locked folder only through `gate`.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from itertools import count

from redis import RedisError

from sayso.errors import SaysoError
from sayso.retrying import back_off
from sayso.servers import gate, locks, passwords
from sayso.servers.daemon import Daemon
from sayso.servers.folder import Folder
from sayso.servers.postgres import Postgres
from sayso.servers.redis import Redis
from sayso.settings import Settings
from sayso.store.database import OUTAGES
from sayso.tasks import cancel

WATCH_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 10

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServerUrls:
    database: str
    redis: str


@asynccontextmanager
async def own_folder(settings: Settings) -> AsyncIterator[None]:
    """Only one process at a time serves a folder that has private servers."""
    servers = _Servers(settings)
    if not servers.private:
        yield
        return
    servers.folder.create()
    with locks.opened(servers.folder.path / "owner.lock") as lock:
        # A short wait, for an owner that was killed a moment ago and is not yet gone.
        if not await locks.acquire(lock, patience=0.5):
            raise SaysoError(
                f"another sayso is already serving {servers.folder.data_dir}; "
                "stop it first with `sayso stop`, or choose another folder with --data-dir"
            )
        yield


@asynccontextmanager
async def keep_servers(settings: Settings) -> AsyncIterator[ServerUrls]:
    """For `serve`. The URLs go on working if the folder is locked meanwhile."""
    servers = _Servers(settings)
    if not servers.private:
        yield servers.urls()
        return
    async with servers.running():
        watcher = asyncio.create_task(servers.watch())
        try:
            yield servers.urls(passwords.OWN)
        finally:
            await cancel(watcher)


async def demand_password(settings: Settings) -> None:
    """For `serve`, when its folder is locked."""
    servers = _Servers(settings)
    if servers.private:
        async with locks.held(servers.change_lock):
            await servers.password.demand(servers.private)


async def stop_unused_servers(settings: Settings) -> bool:
    """Stops the servers that a killed process left. Whether any was running."""
    servers = _Servers(settings)
    if not (servers.folder.exists() and (servers.postgres.process() or servers.redis.process())):
        return False
    return await servers.stop_if_unused()


@asynccontextmanager
async def reach_servers(settings: Settings, create: bool = False) -> AsyncIterator[ServerUrls]:
    """For other commands: the servers that are running, or else ones started just for it."""
    servers = _Servers(settings)
    if not (create or settings.database_url or await servers.has_database()):
        raise SaysoError(
            f"{servers.folder.data_dir} has no database; "
            "run `sayso serve` first, or name the right folder with --data-dir"
        )
    async with servers.running(as_command=True) if servers.private else nullcontext():
        urls = servers.urls()
        await gate.admit(settings, urls.database)
        yield urls


@asynccontextmanager
async def reach_database(settings: Settings, create: bool = False) -> AsyncIterator[str]:
    """As `reach_servers`, but beside a PostgreSQL of the owner's own it starts no Redis."""
    if settings.database_url:
        await gate.admit(settings, settings.database_url)
        yield settings.database_url
    else:
        async with reach_servers(settings, create) as urls:
            yield urls.database


def running_urls(settings: Settings) -> ServerUrls | None:
    """The URLs, unless a private server is needed and is not running. Starts nothing."""
    servers = _Servers(settings)
    if servers.private:
        if not (servers.folder.exists() and all(daemon.process() for daemon in servers.private)):
            return None
        if servers.closed and not gate.ask_server(settings):
            return None
        servers.folder.link_short_path()
    return servers.urls()


class _Servers:
    def __init__(self, settings: Settings) -> None:
        self.folder = Folder(settings.data_dir)
        self.postgres = Postgres(self.folder, settings)
        self.redis = Redis(self.folder, settings)
        self.settings = settings
        self.password = passwords.Password(self.folder)
        configured = {self.postgres: settings.database_url, self.redis: settings.redis_url}
        self.private: list[Daemon] = [daemon for daemon, url in configured.items() if not url]
        self.change_lock = self.folder.path / "change.lock"
        self._users_lock = self.folder.path / "users.lock"

    def urls(self, password: str | None = None) -> ServerUrls:
        password = self.password.known or password
        return ServerUrls(
            self.settings.database_url or passwords.with_password(self.postgres.url, password),
            self.settings.redis_url or passwords.with_password(self.redis.url, password),
        )

    @property
    def closed(self) -> bool:
        """The servers demand a password that this process does not have."""
        return self.password.demanded and not self.password.known

    async def has_database(self) -> bool:
        if not self.folder.exists():
            return False
        async with locks.held(self.change_lock):  # Waits for a first start that is under way.
            return self.postgres.home.exists()

    @asynccontextmanager
    async def running(self, *, as_command: bool = False) -> AsyncIterator[None]:
        """Servers whose password cannot be had are started anew, once nobody uses them."""
        self.folder.create()
        for attempt in count():
            try:
                async with locks.held(self._users_lock, shared=True):
                    if self.closed and as_command:
                        gate.ask_server(self.settings)
                    if await self._start():
                        yield
                        return
            finally:
                stopped = await self.stop_if_unused()
            if not stopped:
                if attempt == 10:
                    logger.warning("waiting for another sayso command to finish with the folder")
                await asyncio.sleep(WATCH_SECONDS)

    async def _start(self) -> bool:
        async with locks.held(self.change_lock):
            if self.closed:
                return False
            self.folder.link_short_path()
            demanded = self.password.demanded
            starting = [daemon for daemon in self.private if not (demanded and daemon.process())]
            if self.postgres in starting:
                self.password.lift()
            for daemon in starting:
                await daemon.start()
            # With a PostgreSQL of the owner's own, Redis waits for `serve` to see the lock.
            if demanded or (self.postgres in starting and await gate.is_locked(self.postgres.url)):
                await self.password.demand(starting)
        return True

    async def stop_if_unused(self) -> bool:
        async with locks.held(self.change_lock):
            if unused := await locks.is_free(self._users_lock):
                await asyncio.gather(self.postgres.stop(), self.redis.stop())
                self.password.forget()
                self.folder.unlink_short_path()
        return unused

    async def watch(self) -> None:
        """Restarts a server that dies."""
        failures = 0
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            try:
                self.folder.link_short_path()  # Systems clear old entries out of /tmp.
                if dead := [daemon.title for daemon in self.private if not daemon.process()]:
                    logger.warning("%s stopped; starting it again", " and ".join(dead))
                    await self._start()
                failures = 0
            except (SaysoError, RedisError, *OUTAGES) as error:
                logger.error("could not restart a server: %s", error)
                await back_off(failures := failures + 1, LONGEST_RETRY_SECONDS)
