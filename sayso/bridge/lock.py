"""Locking the data folder, setting the passphrase, and trading it for a terminal's token."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field

from sayso.bridge.callers import NewToken, issue
from sayso.bridge.context import Bearer, Context, Refusal
from sayso.paths import proof_file
from sayso.schemas.base import Frozen
from sayso.schemas.turns import Id
from sayso.servers import passwords
from sayso.servers.terminal import refresh_contact
from sayso.store import lock
from sayso.store.tokens import Identity

router = APIRouter(prefix="/v1", tags=["lock"])

TERMINAL_LIFETIME = timedelta(days=7)
"""Long enough for a chat that is left open. A command ends its token as it exits."""

Passphrase = Annotated[str, Field(max_length=1000)]


class NewPassphrase(Frozen):
    passphrase: Passphrase


class Unlock(NewPassphrase):
    proof: Id | None = None
    """To choose the first passphrase: names a file that the caller made in the data folder."""


class ServersPassword(Frozen):
    password: str


async def _owner(caller: Bearer, context: Context) -> Identity:
    if not caller.may_manage(context.settings.operator):
        raise Refusal(403, "this takes the owner's or an administrator's token")
    return caller


Owner = Annotated[Identity, Depends(_owner)]


@router.post("/lock", status_code=204)
async def lock_folder(_: Owner, context: Context) -> None:
    async with context.pool.acquire() as db:
        await lock.lock(db)
    await refresh_contact(context.settings)


@router.put("/passphrase", status_code=204)
async def set_passphrase(body: NewPassphrase, owner: Owner, context: Context) -> None:
    """Locks the folder. If it replaces a passphrase, the owner's other sign-ins end."""
    by = Identity(owner.id, context.settings.operator, None)
    async with context.pool.acquire() as db:
        await lock.choose(db, body.passphrase, by)
    await refresh_contact(context.settings)


@router.post("/unlock")
async def unlock(body: Unlock, context: Context) -> NewToken:
    """The owner's token, for one terminal command."""
    settings = context.settings
    async with context.pool.acquire() as db:
        if body.proof and proof_file(settings.data_dir, body.proof).exists():
            await lock.choose(db, body.passphrase)
        else:
            await lock.check(db, body.passphrase)
    await refresh_contact(settings)
    return await issue(context, settings.operator, "terminal", TERMINAL_LIFETIME)


@router.get("/lock/password", include_in_schema=False)
async def read_password(_: Owner) -> ServersPassword:
    """For the commands that work on the private servers, which only this machine can reach."""
    return ServersPassword(password=passwords.OWN)
