"""What a command must show before it gets the database of a locked folder: the passphrase, or in
SAYSO_TOKEN the owner's or an administrator's token.

`sayso.client` is imported only once a folder proves locked, so that workers start without it.
"""

import os
from pathlib import Path

import asyncpg

from sayso.servers import passwords, serving
from sayso.settings import Settings
from sayso.store import lock, tokens
from sayso.store.database import connect

_admitted: set[Path] = set()
"""So that one command asks once."""


async def is_locked(database_url: str) -> bool:
    db = await connect(database_url)
    try:
        return (await lock.state(db)).locked
    except (asyncpg.UndefinedTableError, asyncpg.InsufficientPrivilegeError):
        return False  # not migrated yet, or an auditor's own role
    finally:
        await db.close()


def ask_server(settings: Settings) -> bool:
    """Gets the private servers' password from `serve`. False if that is not running."""
    from sayso.client.contact import Locator
    from sayso.client.unlocking import call

    if (url := serving.url_in(settings.data_dir)) is None:
        return False
    token = Locator(None, None, settings.data_dir).find().token
    passwords.learn(call("GET", f"{url}/v1/lock/password", token)["password"])
    _admitted.add(settings.data_dir)
    return True


async def admit(settings: Settings, database_url: str) -> None:
    """Checks against the database itself, so it works with no `serve` running."""
    if settings.data_dir in _admitted or not await is_locked(database_url):
        return
    from sayso.client.errors import Locked
    from sayso.client.passphrase import ask, require_terminal

    db = await connect(database_url)
    try:
        if token := os.environ.get("SAYSO_TOKEN", "").strip():
            holder = await tokens.identify(db, token)
            if not (holder and holder.may_manage(settings.operator)):
                raise Locked("SAYSO_TOKEN is not the owner's or an administrator's token")
        else:
            require_terminal(serving.url_in(settings.data_dir))
            if (await lock.state(db)).has_passphrase:
                await lock.check(db, ask(new=False))
            else:
                await lock.choose(db, ask(new=True))
    finally:
        await db.close()
    _admitted.add(settings.data_dir)
