"""A folder's private servers, without `sayso serve`."""

from contextlib import asynccontextmanager
from typing import NamedTuple

from sayso.servers.folder import Folder
from sayso.servers.postgres import Postgres
from sayso.servers.redis import Redis
from sayso.servers.servers import keep_servers, own_folder, running_urls


class ServerPids(NamedTuple):
    """None stands for a private server that is not running."""

    database: int | None
    redis: int | None


@asynccontextmanager
async def own_servers(settings):
    async with own_folder(settings), keep_servers(settings):
        yield running_urls(settings)


def server_pids(settings):
    folder = Folder(settings.data_dir)
    found = (kind(folder, settings).process() for kind in (Postgres, Redis))
    return ServerPids(*(process and process.pid for process in found))
