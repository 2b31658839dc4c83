"""Erasing for the routes and `sayso erase`. They send the turns that a person would: the command,
and then a yes. So every erasure is a step in its engagement's chain."""

import asyncio
import json
import uuid
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple

from asyncpg import DiskFullError

from sayso.erasing import record
from sayso.erasing.queries import query
from sayso.errors import SaysoError
from sayso.handlers.erase import DRAFTS, written_by
from sayso.logs import describe
from sayso.schemas.base import Frozen
from sayso.schemas.replies import Reply
from sayso.schemas.turns import Turn
from sayso.store import members, replies
from sayso.store.database import Connection, Pool, is_outage, one_moment, try_writing
from sayso.store.items import item_from
from sayso.store.sql import sql
from sayso.tasks import cancel

POLL_SECONDS = 0.05

Send = Callable[[str, str, Turn], Awaitable[int]]
"""Gets a turn admitted as this operator's, to their engagement of this name, and gives its seq."""


class NotThere(SaysoError):
    pass


class NotErased(SaysoError):
    pass


class CannotWrite(SaysoError):
    pass


class Aim(NamedTuple):
    """A note, a turn, a member's turns and drafts, or with none of those the whole engagement."""

    engagement_id: int
    number: int | None = None
    turn: int | None = None
    member: str | None = None


class Reach(Frozen):
    """What an erasure takes from one engagement."""

    engagement: str
    numbers: tuple[int, ...]
    """The items that are erased."""
    turns: int
    """How many turns lose their text, in any engagement of the operator."""
    kept: tuple[tuple[str, int], ...]
    """The engagement and number of other notes that have the same words, and stay."""


async def reach(pool: Pool, aim: Aim) -> Reach:
    """Changes nothing."""
    own, everything = aim.engagement_id, aim == Aim(aim.engagement_id)
    async with one_moment(pool) as db:
        await db.execute(query("take_time"))
        [(name, applied)] = await db.fetch(
            "SELECT name, applied FROM engagements WHERE id = $1", own
        )
        if aim.turn is not None and not 0 < aim.turn <= applied:
            raise NotThere(f"{name} has no turn {aim.turn}")
        if aim.number is not None:
            numbers = await _with_copies(db, name, own, aim.number)
        else:
            rows = await db.fetch(sql("unerased"), own) if aim.turn is None else []
            items = [item_from(row, name) for row in rows]
            theirs = written_by(aim.member, items) if aim.member else []
            saved = [(name, item.number) for item in theirs if item.state not in DRAFTS]
            drafts = [item for item in theirs if item.state in DRAFTS]
            numbers = [item.number for item in (items if everything else drafts)]
        doomed = await record.doom(db, own, numbers, aim.turn, aim.member, everything=everything)
        turns = 0
        async for page in record.changes(db, doomed, through=applied):
            turns += sum(change.loses_its_text for change in page)
        kept = tuple(saved) if aim.member else await record.holders(db, doomed, numbers[:1])
    return Reach(engagement=name, numbers=tuple(numbers), turns=turns, kept=kept)


async def erase(pool: Pool, send: Send, aim: Aim) -> Reach:
    """Returns once the words are gone from PostgreSQL and Redis. Harmless to repeat."""
    return await _while_writable(pool, lambda: _erase(pool, send, aim))


async def _erase(pool: Pool, send: Send, aim: Aim) -> Reach:
    found = await reach(pool, aim)
    order: dict[str, object] = {"verb": "erase"}
    if aim.member:
        order["member"] = aim.member
    elif aim.number is None:
        order |= {"turn": aim.turn} if aim.turn else {"everything": True}
    elif not found.numbers:  # its reply may still be waiting for Redis
        await _reply(pool, aim.engagement_id, await pool.fetchval(_LAST_MOVE, *aim[:2]))
        return found
    else:
        version = await pool.fetchval(_VERSION, *aim[:2])
        order["items"] = [{"number": aim.number, "version": version}]

    client = f"erasing {uuid.uuid4().hex}"
    for text in (order, {"verb": "affirm"}):
        reply = await _command(pool, send, aim.engagement_id, client, text)
        if not (reply.erased or (reply.question and reply.question.kind == "erase")):
            raise NotErased(f"nothing was erased, so try again: {reply.companion_message}")
    return found


async def _command(
    pool: Pool, send: Send, own: int, client: str, order: Mapping[str, object]
) -> Reply:
    """As the engagement's owner."""
    [(owner, name)] = await pool.fetch("SELECT operator, name FROM engagements WHERE id = $1", own)
    turn = Turn(turn_id=uuid.uuid4().hex, client_id=client, form="command", text=json.dumps(order))
    return await _reply(pool, own, await send(owner, name, turn))


async def erase_operator(pool: Pool, send: Send, operator: str, *, dry_run: bool) -> list[Reach]:
    known = "SELECT EXISTS (SELECT FROM tokens WHERE operator = $1 AND purpose <> 'admin')"
    if not dry_run:  # first, so that nothing is said meanwhile
        await pool.execute(query("end_tokens"), operator)
    rows = await pool.fetch(query("places_of"), operator)
    if not rows and not await pool.fetchval(known, operator):
        raise NotThere(f"there is no operator {operator!r}")
    aims = [Aim(row["id"], member=row["member"]) for row in rows]
    if dry_run:
        return [await reach(pool, aim) for aim in aims]
    for row in rows:  # they leave others' engagements, and others leave theirs
        seated = (seat["operator"] for seat in await members.of(pool, row["id"]))
        for name in (name for name in seated if row["member"] in (None, name)):
            await _command(pool, send, row["id"], "erasing", {"verb": "set_member", "member": name})
    erased = [await erase(pool, send, aim) for aim in aims]
    await pool.execute(query("forget_operator"), operator, _as_sender(operator))
    return erased


_VERSION = "SELECT version FROM items WHERE engagement_id = $1 AND number = $2"
_LAST_MOVE = "SELECT seq FROM items WHERE engagement_id = $1 AND number = $2"


async def _while_writable(pool: Pool, erasing: Callable[[], Awaitable[Reach]]) -> Reach:
    """Workers wait out a full disk or a lost server in silence. This names the cause instead."""
    try:
        await try_writing(pool)
        work = asyncio.ensure_future(erasing())
        try:
            while not (await asyncio.wait([work], timeout=1))[0]:
                await try_writing(pool)
            return work.result()
        finally:
            await cancel(work)
    except Exception as error:
        if not is_outage(error):
            raise
        cause = "its disk is full" if isinstance(error, DiskFullError) else describe(error)
        raise CannotWrite(
            f"PostgreSQL cannot write ({cause}), so the words may not be erased; "
            "ask again once it can"
        ) from error


async def _with_copies(db: Connection, name: str, own: int, number: int) -> list[int]:
    state = "SELECT state FROM items WHERE engagement_id = $1 AND number = $2"
    match await db.fetchval(state, own, number):
        case None:
            raise NotThere(f"{name} has no item {number}")
        case "erased":
            return []
    return [number, *(row["number"] for row in await db.fetch(sql("copies"), own, [number]))]


async def _reply(pool: Pool, engagement_id: int, seq: int) -> Reply:
    while not (found := await replies.fetch(pool, engagement_id, seq - 1, 1)):  # noqa: ASYNC110
        await asyncio.sleep(POLL_SECONDS)
    return found[0]


def _as_sender(operator: str) -> bytes:
    return f'"operator":{json.dumps(operator, ensure_ascii=False)}'.encode()
