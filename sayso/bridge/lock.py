"""Locking the data folder, setting the passphrase, and trading it for a terminal's token."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Depends
from pydantic import Field

from sayso.bridge.callers import Issuer, NewToken, issue
from sayso.bridge.context import Bearer, Context, Parts, Refusal
from sayso.paths import proof_file
from sayso.schemas.base import Frozen
from sayso.schemas.turns import Id, Name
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
    name: Name | None = None
    """Whose passphrase it is. Default: the owner of the data folder."""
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
async def set_passphrase(body: NewPassphrase, caller: Issuer, context: Context) -> None:
    """The caller's own. If it replaces one, their other sign-ins end. The owner's locks."""
    owner = context.settings.operator
    async with context.pool.acquire() as db:
        if caller.may_manage(owner):
            await lock.choose(db, body.passphrase, Identity(caller.id, owner, None))
        else:
            await lock.set_passphrase(db, caller.operator, body.passphrase, caller)
    await refresh_contact(context.settings)


@router.post("/unlock")
async def unlock(body: Unlock, context: Context) -> NewToken:
    """A person's token for the terminal."""
    settings, operator = context.settings, context.settings.operator
    if body.proof and proof_file(settings.data_dir, body.proof).exists():
        async with context.pool.acquire() as db:
            await lock.choose(db, body.passphrase)
    else:
        operator = await checked(context, body.name, body.passphrase)
    await refresh_contact(settings)
    return await issue(context, operator, "terminal", TERMINAL_LIFETIME)


async def checked(context: Parts, name: str | None, passphrase: str) -> str:
    """The operator whose passphrase it is."""
    owner = context.settings.operator
    async with context.pool.acquire() as db:
        name = await lock.spelled(db, name) if name else owner
        await lock.check(db, passphrase, lock.OWNER if name == owner else name)
    return name


@router.get("/lock/password", include_in_schema=False)
async def read_password(_: Owner) -> ServersPassword:
    """For the commands that work on the private servers, which only this machine can reach."""
    return ServersPassword(password=passwords.OWN)
