"""Members and invitations. Only a step changes who is a member."""

import secrets
from collections.abc import Iterable
from datetime import timedelta
from hashlib import sha256

from asyncpg import Record

from sayso.schemas import limits
from sayso.schemas.base import GuestRole
from sayso.schemas.members import as_others_say
from sayso.schemas.results import Event, Seated
from sayso.store import engagements
from sayso.store.database import Database
from sayso.store.sql import sql

SeatRow = tuple[int, str, str | None, GuestRole | None, int]
"""As `members` has it. With no role it takes the member out."""


def rows_for(engagement_id: int, seq: int, events: Iterable[Event]) -> list[SeatRow]:
    seated = (event for event in events if type(event) is Seated)
    return [(engagement_id, event.member, event.called, event.role, seq) for event in seated]


async def of(db: Database, engagement_id: int) -> list[Record]:
    return await db.fetch(sql("members"), engagement_id)


async def invite(db: Database, engagement_id: int, role: GuestRole, lifetime: timedelta) -> str:
    """Gives the code. Only its hash is stored."""
    code = secrets.token_urlsafe(24)
    query = "INSERT INTO invites VALUES ($1, $2, $3, now() + $4)"
    await db.execute(query, _hash(code), engagement_id, role, lifetime)
    return code


async def invitation(db: Database, code: str) -> Record | None:
    """Unless it is unknown, used or expired. In a transaction, it stays so until the end."""
    return await db.fetchrow(sql("invitation"), _hash(code))


async def spend(db: Database, code: str, operator: str, called: str) -> None:
    query = "UPDATE invites SET used_by = $2, called = $3 WHERE hash = $1"
    await db.execute(query, _hash(code), operator, called)


async def free_name(db: Database, operator: str, title: str, owner: str) -> str:
    """What a new member will call the engagement. With the owner's name in it, it cannot be one
    that they or their programs would use for an engagement of their own. It adds nothing that
    a shell or a URL would need quoted."""
    owner = "shared" if as_others_say(owner) != owner else owner
    half = limits.NAME_CHARS // 2 - 5
    name, copies = f"{title[:half]}@{owner[:half]}", 1
    while await engagements.find(db, operator, name):
        copies += 1
        name = f"{title[:half]}@{owner[:half]}-{copies}"
    return name


def _hash(code: str) -> bytes:
    return sha256(code.encode(errors="replace")).digest()
