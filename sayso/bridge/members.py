"""Sharing an engagement: invitations, and its members. Each change is a turn, so it is chained."""

import asyncio
import json
import uuid
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from asyncpg import Record
from fastapi import APIRouter, Path, Request, Response
from pydantic import ConfigDict, Field

from sayso.bridge.context import (
    Context,
    EngagementId,
    Operator,
    Parts,
    Person,
    Refusal,
    Visit,
    Visiting,
    person_of,
)
from sayso.bridge.lock import Passphrase
from sayso.bridge.signin import base_url, give_cookie
from sayso.bridge.turns import answer
from sayso.handlers.writes import COMPANION
from sayso.schemas.base import Frozen, GuestRole, Role
from sayso.schemas.members import as_others_say
from sayso.schemas.replies import Reply
from sayso.schemas.turns import Id, Name, Turn, plain_name
from sayso.store import lock, members, tokens
from sayso.store.database import Connection, Database
from sayso.store.sql import sql
from sayso.store.tokens import Identity

router = APIRouter(prefix="/v1", tags=["members"])

DAY = 24 * 3600
_UNUSED = "FROM invites WHERE engagement_id = $1 AND used_by IS NULL"


class NewRole(Frozen):
    model_config = ConfigDict(extra="forbid")

    role: GuestRole


class NewInvite(NewRole):
    expires_in: Annotated[int, Field(gt=0, le=90 * DAY, description="Seconds.")] = 7 * DAY


class Exposed(Frozen):
    """The notes that a new member could read, with all their versions."""

    saved: int
    held: int
    retracted: int
    secret: int
    about_me: int
    """Of those, how many are secret, and how many about the owner."""


class Invite(Frozen):
    code: str
    url: str
    expires_at: datetime
    exposes: Exposed


class Code(Frozen):
    code: Id


class Acceptance(Code):
    name: Name | None = None
    passphrase: Passphrase | None = None
    """With `name`, for someone who has no sign-in yet."""


class Invitation(Frozen):
    owner: str
    title: str
    role: GuestRole
    expires_at: datetime


class Joined(Frozen):
    engagement: str


class Member(Frozen):
    operator: str
    role: Role
    joined_at: datetime | None = None


class Members(Frozen):
    members: list[Member]
    """The owner first."""
    invitations: int
    """How many are open."""
    exposes: Exposed


@router.post("/engagements/{name}/invites")
async def invite(
    wanted: NewInvite, request: Request, owner: Operator, own: EngagementId, context: Context
) -> Invite:
    """A code that lets one person in."""
    if owner.short_lived:
        raise Refusal(403, "a token that expires makes no invitations")
    lifetime = timedelta(seconds=wanted.expires_in)
    code = await members.invite(context.pool, own, wanted.role, lifetime)
    return Invite(
        code=code,
        url=f"{base_url(request, context.settings).rstrip('/')}/#invite={code}",
        expires_at=datetime.now(UTC) + lifetime,
        exposes=await _exposed(context.pool, own),
    )


@router.delete("/engagements/{name}/invites", status_code=204)
async def withdraw_invites(_: Operator, own: EngagementId, context: Context) -> None:
    await context.pool.execute(f"DELETE {_UNUSED}", own)


@router.post("/invites/preview")
async def preview(body: Code, context: Context) -> Invitation:
    """What a code is for. It needs no token."""
    return Invitation(**await _invitation(context.pool, body.code))


@router.post("/invites/accept")
async def accept(
    body: Acceptance, request: Request, response: Response, context: Context
) -> Joined:
    """As the caller, or with `name` and `passphrase` as a new person, who gets the cookie."""
    if (body.name is None) != (body.passphrase is None):
        raise Refusal(422, "a new person needs both a name and a passphrase")
    who = plain_name(body.name) if body.name else (await person_of(request)).operator
    async with context.pool.acquire() as db, db.transaction():
        found = await _invitation(db, body.code)
        seated = (row["operator"] for row in await members.of(db, found["engagement_id"]))
        if body.passphrase is not None:
            await _new_person(db, who, body.passphrase, context.settings.operator)
        elif who in (found["owner"], *seated):
            raise Refusal(409, "you are in this engagement already, and the invitation is unused")
        called = await members.free_name(db, who, found["title"], found["owner"])
        await members.spend(db, body.code, who, called)
    # The invitation is the owner's decision, so the turn is theirs.
    owner = Visit(Identity("", found["owner"], None), found["name"], found["engagement_id"])
    order = {"member": who, "role": found["role"], "called": called}
    await asyncio.shield(_set(context, owner, order))
    if body.passphrase is not None:
        await give_cookie(who, request, response, context)
    return Joined(engagement=called)


@router.get("/engagements/{name}/members")
async def list_members(_: Person, visit: Visiting, own: EngagementId, context: Context) -> Members:
    rows = await members.of(context.pool, own)
    open_ones = f"SELECT count(*) {_UNUSED} AND expires_at > now()"
    return Members(
        members=[Member(operator=visit.owner, role="owner"), *(Member(**row) for row in rows)],
        invitations=await context.pool.fetchval(open_ones, own),
        exposes=await _exposed(context.pool, own),
    )


Named = Annotated[Name, Path()]


@router.patch("/engagements/{name}/members/{operator}", status_code=204)
async def change_role(
    operator: Named, new: NewRole, _: Operator, visit: Visiting, __: EngagementId, context: Context
) -> None:
    await _set(context, visit, {"member": operator, "role": new.role})


@router.delete("/engagements/{name}/members/{operator}", status_code=204)
async def remove_member(
    operator: Named, caller: Person, visit: Visiting, _: EngagementId, context: Context
) -> None:
    """The owner removes anyone, and a member themselves. What they wrote stays."""
    if caller.member not in (None, operator):
        raise Refusal(403, "only the owner can remove someone else")
    await _set(context, visit, {"member": operator})


async def _set(context: Parts, visit: Visit, order: dict[str, Any]) -> None:
    text = json.dumps({"verb": "set_member", **order})
    turn = Turn(turn_id=uuid.uuid4().hex, client_id="members", form="command", text=text)
    reply = await _until_answered(context, visit, turn)
    if not reply.seated:
        raise Refusal(404 if reply.outcome == "refused" else 500, reply.companion_message)
    context.feed.stir(order["member"])


async def _until_answered(context: Parts, visit: Visit, turn: Turn) -> Reply:
    """Through any outage, since an invitation is spent by now."""
    while True:
        try:
            if (response := await answer(turn, visit, context)).status_code == 200:
                return Reply.model_validate_json(bytes(response.body))
        except Refusal as refusal:
            if refusal.error.retry_after is None:
                raise
            await asyncio.sleep(refusal.error.retry_after)


async def _invitation(db: Database, code: str) -> Record:
    if found := await members.invitation(db, code):
        return found
    raise Refusal(404, "That invitation has been used or has expired. Ask for a new one.")


async def _new_person(db: Connection, name: str, passphrase: str, owner: str) -> None:
    reserved = {each.casefold() for each in (owner, COMPANION, as_others_say("me"))}
    if name.casefold() in reserved or await tokens.name_is_taken(db, name):
        raise Refusal(409, "That name is taken. Sign in if it is yours, or choose another.")
    await lock.set_passphrase(db, name, passphrase)


async def _exposed(db: Database, engagement_id: int) -> Exposed:
    [counts] = await db.fetch(sql("exposed", "sayso.bridge"), engagement_id)
    return Exposed(**counts)
