"""Reading an engagement's grants, topics, changes and briefs."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Response
from pydantic import AwareDatetime

from sayso.bridge.context import (
    CheckedVisit,
    Context,
    EngagementId,
    Person,
    ReadableId,
    Reader,
    Refusal,
    Viewing,
)
from sayso.bridge.history import LAST_SEQ, Limit, Seq
from sayso.handlers import showing
from sayso.schemas.base import Frozen
from sayso.schemas.limits import LARGEST_NUMBER
from sayso.schemas.replies import Change, Sourced, TopicCount
from sayso.store import changes, items
from sayso.store.sql import sql
from sayso.store.withholding import secrets_among
from sayso.summaries import handover
from sayso.summaries.handover import Brief, BriefSummary

router = APIRouter(prefix="/v1/engagements", tags=["browse"])

BriefVersion = Annotated[int, Path(ge=0, le=LARGEST_NUMBER)]


class Grants(Frozen):
    grants: tuple[Sourced, ...]


class Briefs(Frozen):
    briefs: list[BriefSummary]
    next: int | None


class Topics(Frozen):
    topics: list[TopicCount]


class ChangeList(Frozen):
    changes: tuple[Change, ...]
    total: int
    until: datetime


class Look(Frozen):
    until: AwareDatetime


@router.get("/{name}/grants")
async def grants(visit: CheckedVisit, viewer: Viewing, context: Context) -> Grants:
    """The standing grants that cover an engagement, even one that has had no turn yet."""
    whose = None if viewer.joined else visit.owner, viewer.engagement_id
    rows = await context.pool.fetch(_query("standing_grants"), *whose)
    return Grants(grants=showing.sourced(viewer.sees(items.item_from(row)) for row in rows))


@router.get("/{name}/topics")
async def topics(context: Context, reader: Reader, engagement_id: ReadableId) -> Topics:
    """In order, each with how many saved notes it has."""
    rows = await context.pool.fetch(sql("topics"), engagement_id, bool(reader.agent))
    return Topics(topics=[TopicCount(**row) for row in rows])


@router.get("/{name}/changes")
async def list_changes(
    context: Context,
    engagement_id: EngagementId,
    visit: CheckedVisit,
    viewer: Viewing,
    since: Annotated[AwareDatetime | None, Query(description="Default: the last look.")] = None,
    skip: Annotated[int, Query(ge=0, le=LARGEST_NUMBER)] = 0,
    limit: Limit = 50,
) -> ChangeList:
    """Saved notes that were changed or ended, and then those that were added. The latest first."""
    last = "SELECT at FROM looks WHERE engagement_id = $1 AND operator = $2"
    since = since or await context.pool.fetchval(last, engagement_id, visit.caller.operator)
    until = await context.pool.fetchval("SELECT clock_timestamp()")
    period = since or datetime.min.replace(tzinfo=UTC), until
    found = await changes.find(
        context.pool, engagement_id, period, skip, limit, joined=viewer.joined
    )
    secret = await secrets_among(context.pool, found.refs) if viewer.agent else set()
    seen = viewer.finds((await items.as_they_were(context.pool, found.refs - secret)).values())
    return ChangeList(changes=showing.changes(found, seen), total=found.total, until=until)


@router.put("/{name}/looked", status_code=204)
async def looked(look: Look, context: Context, engagement_id: EngagementId, who: Person) -> None:
    """Says that the caller has seen the changes up to this time."""
    await context.pool.execute(
        """INSERT INTO looks VALUES ($1, $2, $3)
           ON CONFLICT (engagement_id, operator) DO UPDATE SET at = greatest(looks.at, $3)""",
        *(engagement_id, who.operator, look.until),
    )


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
async def brief(
    context: Context, _: EngagementId, viewer: Viewing, version: BriefVersion, whole: bool = False
) -> Brief:
    """One page, or with `whole` every note."""
    if found := await handover.read(context.pool, viewer, version, whole=whole):
        return found
    raise Refusal(404, f"there is no brief {version}")


@router.get("/{name}/briefs/{version}/download", response_class=Response)
async def download_brief(found: Annotated[Brief, Depends(brief)]) -> Response:
    """The brief as a Markdown file."""
    headers = {
        "Content-Disposition": f'attachment; filename="brief-{found.version}.md"',
        "X-Content-Type-Options": "nosniff",
    }
    return Response(found.content, media_type="text/markdown", headers=headers)


def _query(name: str) -> str:
    return sql(name, "sayso.bridge")
