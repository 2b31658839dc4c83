"""For commands that work on the database itself, with or without a running server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sayso.servers.servers import reach_database
from sayso.settings import Settings
from sayso.store.database import Pool, open_pool
from sayso.store.migrate import migrate


@asynccontextmanager
async def database(settings: Settings, *, create: bool = False) -> AsyncIterator[Pool]:
    async with reach_database(settings, create) as url:
        await migrate(url)
        async with open_pool(url) as pool:
            yield pool
