"""Review: every draft and unsettled pair that waits for an operator, across engagements."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from typing import Annotated

from asyncpg import Record
from fastapi import APIRouter, Query

from sayso.bridge import repeats
from sayso.bridge.context import Context, Operator
from sayso.schemas import limits
from sayso.schemas.base import Card, Frozen, Role
from sayso.schemas.replies import Sourced, mark_of
from sayso.schemas.turns import Name, Source
from sayso.store import engagements
from sayso.store.database import one_moment
from sayso.store.items import card_from
from sayso.store.sql import sql

router = APIRouter(prefix="/v1", tags=["review"])

STRETCH = 10_000
"""Near repeats are looked for within each stretch of this many drafts."""
FACETS = 100

Number = Annotated[int, Query(ge=0, le=limits.LARGEST_NUMBER)]


class Draft(Card):
    engagement: str
    title: str | None
    role: Role
    """The caller's there. A contributor can only change or discard it."""
    said_at: datetime
    mark: str | None
    group: str
    """The same for near repeats, which come together."""
    group_size: int


class Facet(Frozen):
    value: str | None
    count: int


class Review(Frozen):
    drafts: list[Draft]
    total: int
    """How many fit the filters. `waiting` and the facets are of all."""
    waiting: int
    next: int | None
    engagements: list[Facet]
    proposers: list[Facet]
    sources: list[Facet]


class Pair(Frozen):
    engagement: str
    title: str | None
    mark: str | None
    older: Sourced
    later: Sourced


class Pairs(Frozen):
    pairs: list[Pair]
    total: int


@router.get("/review")
async def review(
    context: Context,
    caller: Operator,
    offset: Number = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    engagement: Name | None = None,
    number: Annotated[int | None, Query(ge=0, le=limits.LARGEST_NUMBER)] = None,
    proposer: Name | None = None,
    own: Annotated[bool, Query(description="Only what the operator held.")] = False,
    source: Annotated[Source | None, Query(description="Less a closing `:LINE`.")] = None,
) -> Review:
    """Oldest first, each followed by its near repeats. `next` is the next `offset`."""
    pool, filters = context.pool, (caller.operator, engagement, number, proposer, own, source)
    skipped = offset % STRETCH
    async with one_moment(pool) as db:
        counts = await db.fetch(_query("waiting_counts"), *filters)
        rows = await db.fetch(_query("waiting_in_order"), *filters, offset - skipped, STRETCH)
    groups = repeats.groups([row["opening"] for row in rows])
    in_order = ((index, group) for group in groups for index in group)
    places = await asyncio.to_thread(list, islice(in_order, skipped, skipped + limit))
    keys = [rows[index][:2] for index, _ in places]
    found = await pool.fetch(
        _query("drafts"), *([key[at] for key in keys] for at in (0, 1)), caller.operator
    )
    by_key = {(row["engagement_id"], row["number"]): row for row in found}

    drafts, room = [], limits.PAGE_BYTES
    for key, (_, group) in zip(keys, places, strict=True):
        if room > 0 and key in by_key:  # else it was decided a moment ago
            drafts.append(_draft(by_key[key], rows[group[0]], len(group)))
            room -= len(drafts[-1].content.encode())
    total, end = sum(row["fitting"] for row in counts), offset + len(drafts)
    return Review(
        drafts=drafts,
        total=total,
        waiting=sum(row["waiting"] for row in counts),
        next=end if end < total else None,
        engagements=_facets(counts, "engagement"),
        proposers=_facets(counts, "proposed_by"),
        sources=_facets([row for row in counts if row["source"]], "source"),
    )


@router.get("/review/unsettled")
async def unsettled(
    context: Context, caller: Operator, limit: Annotated[int, Query(ge=1, le=200)] = 50
) -> Pairs:
    """Saved notes that a later one may outdate, oldest first."""
    rows = await context.pool.fetch(_query("unsettled_pairs"), caller.operator, limit)
    today = await engagements.today(context.pool, caller.operator)

    def shown(note: Record, row: Record, *later: int) -> Sourced:
        card = vars(card_from(note, today)) | {"outdated_by": later}
        return Sourced(**card, engagement=row["engagement"], said_at=note["said_at"])

    pairs = [
        Pair(
            engagement=row["engagement"],
            title=row["title"],
            mark=row["link"] and mark_of(row["applied"], row["link"].hex()),
            older=shown(row["older"], row, row["later"]["number"]),
            later=shown(row["later"], row),
        )
        for row in rows
    ]
    return Pairs(pairs=pairs, total=rows[0]["total"] if rows else 0)


def _draft(row: Record, first: Record, group_size: int) -> Draft:
    return Draft(
        **dict(card_from(row)),
        engagement=row["engagement"],
        title=row["title"],
        role=row["role"],
        said_at=row["said_at"],
        mark=row["link"] and mark_of(row["applied"], row["link"].hex()),
        group=f"{first['engagement_id']}-{first['number']}",
        group_size=group_size,
    )


def _facets(counts: Sequence[Record], column: str) -> list[Facet]:
    totals: Counter[str | None] = Counter()
    for row in counts:
        totals[row[column]] += row["waiting"]
    commonest = sorted(totals.items(), key=lambda pair: (-pair[1], pair[0] or ""))[:FACETS]
    return [Facet(value=value, count=count) for value, count in commonest]


def _query(name: str) -> str:
    return sql(name, "sayso.bridge")
