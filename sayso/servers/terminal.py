"""Tells this machine's terminal commands where `serve` is. Until the folder is locked, it also
leaves them the owner's token."""

import asyncio
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from redis import RedisError

from sayso.errors import SaysoError
from sayso.paths import contact_file
from sayso.replacing import replacing
from sayso.servers.servers import demand_password
from sayso.servers.serving import unwritable
from sayso.settings import Settings
from sayso.store import lock, tokens
from sayso.store.database import OUTAGES, Pool
from sayso.tasks import cancel

WATCH_SECONDS = 2
RESET_FILE = "reset-passphrase"

_served: dict[Path, "_Contact"] = {}


@asynccontextmanager
async def contactable(settings: Settings, pool: Pool, url: str) -> AsyncIterator[None]:
    folder = settings.data_dir
    contact = _Contact(settings, pool, url)
    async with pool.acquire() as db:
        await tokens.give_to_terminal(db, contact.token)
        if any(folder.glob("agent-tokens/*")):
            await lock.lock(db)
        if (folder / RESET_FILE).exists():
            await lock.reset(db)
            (folder / RESET_FILE).unlink()
    await contact.refresh()
    _served[folder] = contact
    watcher = asyncio.create_task(contact.watch())
    try:
        yield
    finally:
        await cancel(watcher)
        del _served[folder]
        contact_file(folder).unlink(missing_ok=True)


async def refresh_contact(settings: Settings) -> None:
    """After locking or revoking. If another process is the folder's `serve`, it soon notices."""
    if contact := _served.get(settings.data_dir):
        await contact.refresh()


class _Contact:
    def __init__(self, settings: Settings, pool: Pool, url: str) -> None:
        self._settings = settings
        self._pool = pool
        self._url = url
        self._written: str | None = None
        self._refreshing = asyncio.Lock()
        # The same token from start to start, so that an open chat, and its question, outlive one.
        self._token_file = settings.data_dir / "local-token"
        self.token = ""
        with suppress(OSError, UnicodeDecodeError):
            self.token = self._token_file.read_text(encoding="utf-8")

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            with suppress(*OUTAGES, RedisError, SaysoError):
                await self.refresh()

    async def refresh(self) -> None:
        pool, settings = self._pool, self._settings
        async with self._refreshing:
            locked = (await lock.state(pool)).locked
            holder = await tokens.ending(pool, self.token) if self.token else None
            live = holder is not None and holder.ended is None
            if locked or not (holder and live and holder.operator == settings.operator):
                if live:
                    await tokens.revoke(pool, tokens.id_of(self.token))
                self.token = (
                    "" if locked else await tokens.create(pool, settings.operator, None, "terminal")
                )
            if self.token == self._written:
                return
            if locked:
                await demand_password(settings)
            contact = {"url": self._url, "token": self.token or None, "pid": os.getpid()}
            try:
                for path, text in (
                    (self._token_file, self.token),
                    (contact_file(settings.data_dir), json.dumps(contact)),
                ):
                    with replacing(path) as file:
                        file.write(text.encode())
            except OSError as error:
                raise unwritable(settings.data_dir, error) from None
            self._written = self.token
