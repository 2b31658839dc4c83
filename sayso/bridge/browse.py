"""Routes that only read: engagements, a conversation's history, standing grants and briefs."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Path, Query, Response

from sayso.bridge.context import Caller, Context, EngagementId, Refusal
from sayso.schemas.base import ActorKind, Frozen, Grant
from sayso.schemas.limits import LARGEST_NUMBER
from sayso.schemas.replies import Reply, Sourced
from sayso.schemas.turns import Form, Name
from sayso.store import replies
from sayso.store.sql import sql

router = APIRouter(prefix="/v1/engagements", tags=["browse"])

LAST_SEQ = 2**62

Seq = Annotated[int | None, Query(ge=0, le=LAST_SEQ)]
Limit = Annotated[int, Query(ge=1, le=200)]
BriefVersion = Annotated[int, Path(ge=0, le=LARGEST_NUMBER)]


class Engagement(Frozen):
    name: str
    turns: int
    held: int
    active_at: datetime


class Engagements(Frozen):
    engagements: list[Engagement]


class Exchange(Frozen):
    seq: int
    turn_id: str
    text: str
    form: Form
    actor_kind: ActorKind
    actor_name: str
    received_at: datetime
    reply: Reply | None
    """Null while the turn is being worked on."""


class History(Frozen):
    history: list[Exchange]
    next: int | None


class Grants(Frozen):
    grants: list[Sourced]


class BriefSummary(Frozen):
    version: int
    notes: int
    actor_kind: ActorKind
    created_at: datetime


class Brief(BriefSummary):
    content: str


class Briefs(Frozen):
    briefs: list[BriefSummary]
    next: int | None


@router.get("")
async def engagements(context: Context, caller: Caller) -> Engagements:
    """The operator's engagements, the last active first."""
    rows = await context.pool.fetch(_query("engagements"), caller.operator)
    return Engagements(engagements=[Engagement(**row) for row in rows])


@router.get("/{name}/history")
async def history(
    context: Context,
    engagement_id: EngagementId,
    before: Seq = None,
    after: Seq = None,
    limit: Limit = 50,
) -> History:
    """Turns with their replies, oldest first: those just after `after`, else the last `before`.

    `next` is the value of the same parameter for the next page.
    """
    query = _query("turns_before" if after is None else "turns_after")
    bounds = (after or 0, LAST_SEQ if before is None else before)
    async with context.pool.acquire() as db:
        rows = await db.fetch(query, engagement_id, *bounds, limit + 1)
        page = sorted(rows[:limit], key=lambda row: row["seq"])
        answers = await replies.fetch(db, engagement_id, page[0]["seq"] - 1, limit) if page else []
    by_seq = {reply.seq: reply for reply in answers}
    return History(
        history=[Exchange(**row, reply=by_seq.get(row["seq"])) for row in page],
        next=rows[limit - 1]["seq"] if len(rows) > limit else None,
    )


@router.get("/{name}/grants")
async def grants(name: Name, context: Context, caller: Caller) -> Grants:
    """The standing grants that cover an engagement, even one that has had no turn yet."""
    rows = await context.pool.fetch(_query("standing_grants"), caller.operator, name)
    return Grants(grants=[Sourced(**row, grant=Grant(**row)) for row in rows])


@router.get("/{name}/briefs")
async def briefs(
    context: Context, engagement_id: EngagementId, before: Seq = None, limit: Limit = 20
) -> Briefs:
    """Newest first, without their text. `next` is the next page's `before`."""
    bound = LAST_SEQ if before is None else before
    rows = await context.pool.fetch(_query("briefs"), engagement_id, bound, limit + 1)
    return Briefs(
        briefs=[BriefSummary(**row) for row in rows[:limit]],
        next=rows[limit - 1]["version"] if len(rows) > limit else None,
    )


@router.get("/{name}/briefs/{version}")
async def brief(context: Context, engagement_id: EngagementId, version: BriefVersion) -> Brief:
    row = await context.pool.fetchrow(_query("brief"), engagement_id, version)
    if row is None:
        raise Refusal(404, f"there is no brief {version}")
    return Brief(**row)


@router.get("/{name}/briefs/{version}/download", response_class=Response)
async def download_brief(
    context: Context, engagement_id: EngagementId, version: BriefVersion
) -> Response:
    """The brief as a Markdown file."""
    found = await brief(context, engagement_id, version)
    headers = {
        "Content-Disposition": f'attachment; filename="brief-{version}.md"',
        "X-Content-Type-Options": "nosniff",
    }
    return Response(found.content, media_type="text/markdown", headers=headers)


def _query(name: str) -> str:
    return sql(name, "sayso.bridge")
