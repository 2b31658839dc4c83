"""For commands that work on the database itself, with or without a running server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sayso.servers.servers import reach_servers
from sayso.settings import Settings
from sayso.store.database import Pool, open_pool
from sayso.store.migrate import migrate


@asynccontextmanager
async def database(settings: Settings, *, create: bool = False) -> AsyncIterator[Pool]:
    async with reach_servers(settings, create) as urls:
        await migrate(urls.database)
        async with open_pool(urls.database) as pool:
            yield pool
