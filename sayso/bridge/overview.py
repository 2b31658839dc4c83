"""All of an operator's engagements: making, listing, naming, archiving and following them."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, WebSocket
from pydantic import ConfigDict

from sayso.bridge.context import (
    Caller,
    Context,
    EngagementId,
    Operator,
    Parts,
    Person,
    Refusal,
    Visiting,
)
from sayso.bridge.feed import POLL_SECONDS
from sayso.bridge.sockets import attend
from sayso.schemas.base import Frozen
from sayso.schemas.replies import Engagement, Overview, Proposal, mark_of
from sayso.schemas.turns import Name
from sayso.store import engagements
from sayso.store.database import Database, one_moment
from sayso.store.sql import sql

router = APIRouter(prefix="/v1", tags=["engagements"])

REST_SECONDS = 0.25
"""Between two looks, so that a busy engagement does not make one for each turn."""


class Engagements(Frozen):
    engagements: list[Engagement]


class Changes(Frozen):
    """What is left out stays as it is. A null title shows the name again."""

    model_config = ConfigDict(extra="forbid")

    title: Name | None = None
    archived: bool | None = None


@router.get("/engagements")
async def list_engagements(context: Context, caller: Caller) -> Engagements:
    """The operator's engagements, the last active first."""
    return Engagements(engagements=await _engagements(context.pool, caller.operator))


@router.put("/engagements/{name}")
async def create_engagement(caller: Person, visit: Visiting, context: Context) -> Engagement:
    """An empty one, unless one has that name or title already."""
    if (found := visit.engagement_id) is None:
        await context.pool.execute(
            "INSERT INTO engagements (operator, name) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            *(caller.operator, visit.name),
        )
        found = await engagements.find(context.pool, caller.operator, visit.name)
        context.feed.stir(caller.operator)
    return (await _engagements(context.pool, caller.operator, found))[0]


@router.patch("/engagements/{name}")
async def change_engagement(
    changes: Changes, caller: Operator, engagement_id: EngagementId, context: Context
) -> Engagement:
    """Gives an engagement a title, or archives it. It answers to its name and its title."""
    if changes.title:
        namesake = await engagements.find(context.pool, caller.operator, changes.title)
        if namesake not in (None, engagement_id):
            raise Refusal(409, "another engagement is called that already")
    await context.pool.execute(
        """UPDATE engagements
           SET title = CASE WHEN $2 THEN $3 ELSE title END, archived = coalesce($4, archived)
           WHERE id = $1""",
        *(engagement_id, "title" in changes.model_fields_set, changes.title, changes.archived),
    )
    context.feed.stir(caller.operator)
    return (await _engagements(context.pool, caller.operator, engagement_id))[0]


@router.get("/overview")
async def read_overview(context: Context, caller: Operator) -> Overview:
    """What `/v1/overview/ws` sends whenever it changes."""
    async with one_moment(context.pool) as db:
        listed = await _engagements(db, caller.operator)
        stamps = await db.fetch(sql("stamps", "sayso.bridge"), caller.operator)
        newest = await db.fetchrow(sql("newest_proposal", "sayso.bridge"), caller.operator)
    return Overview(
        waiting=sum(engagement.waiting for engagement in listed),
        engagements=tuple(listed),
        proposal=Proposal(**newest) if newest else None,
        **stamps[0],
    )


@router.websocket("/overview/ws")
async def follow_overview(socket: WebSocket, context: Context, caller: Operator) -> None:
    watcher = _Watcher(socket, context, caller)
    with context.feed.watch(caller.operator, watcher):
        await socket.accept()
        await attend(socket, watcher.dismissed, watcher.write(), watcher.read())


class _Watcher:
    """Sends the whole state and not events, so that nothing missed can leave a page wrong."""

    def __init__(self, socket: WebSocket, parts: Parts, caller: Operator) -> None:
        self.token_id = caller.id
        self.dismissed = asyncio.Event()
        self._socket = socket
        self._parts = parts
        self._caller = caller
        self._stirred = asyncio.Event()

    def stir(self) -> None:
        self._stirred.set()

    def dismiss(self) -> None:
        self.dismissed.set()

    async def read(self) -> None:
        while (await self._socket.receive())["type"] != "websocket.disconnect":
            pass

    async def write(self) -> None:
        sent = None
        while True:
            self._stirred.clear()
            if (overview := await read_overview(self._parts, self._caller)) != sent:
                await self._socket.send_text(overview.model_dump_json())
                sent = overview
            await asyncio.sleep(REST_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._stirred.wait()


async def _engagements(db: Database, operator: str, only: int | None = None) -> list[Engagement]:
    rows = await db.fetch(sql("engagements", "sayso.bridge"), operator, only)
    return [
        Engagement(**row, mark=row["link"] and mark_of(row["applied"], row["link"].hex()))
        for row in rows
    ]
