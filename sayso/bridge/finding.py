"""Finding notes without a turn, so that nothing is recorded."""

from collections.abc import Iterable
from typing import Annotated, Any

from fastapi import APIRouter, Path, Query

from sayso.bridge.context import CheckedVisit, Context, Parts, ReadableId, Refusal, Visit
from sayso.schemas.base import Frozen
from sayso.schemas.intents import Recall
from sayso.schemas.limits import LARGEST_NUMBER, TEXT_CHARS
from sayso.schemas.records import Ref
from sayso.schemas.replies import Related, Sourced
from sayso.search.context import Context as Opening
from sayso.search.search import UNOPENED
from sayso.store.items import card_from
from sayso.store.sql import sql

router = APIRouter(prefix="/v1/engagements/{name}", tags=["finding"])

CONTEXT_CHARS = 4_000
LEAST_CHARS = 50
MOST_CHARS = 100_000
SOME_NUMBERS = r"^[0-9]{1,9}(,[0-9]{1,9}){0,49}$"


class Searched(Frozen):
    recalled: tuple[Sourced, ...]
    related: tuple[Sourced, ...]
    more: int
    """How many further notes answer. `skip` goes on to them."""


class RelatedNotes(Frozen):
    related: tuple[Related, ...]


class RelatedToEach(Frozen):
    related: dict[int, tuple[Related, ...]]


@router.get("/search")
async def search(
    visit: CheckedVisit,
    context: Context,
    q: Annotated[str, Query(min_length=1, max_length=TEXT_CHARS)],
    skip: Annotated[int, Query(ge=0, le=LARGEST_NUMBER // 2)] = 0,
) -> Searched:
    """The saved notes that answer a question, and those that are only near it."""
    question = Recall(query=q, skip=skip)
    found = await context.search.find(_id_of(visit), question, visit.caller.operator)
    cards = await _saved_cards(context, found.refs)
    return Searched(
        recalled=tuple(Sourced(**cards[ref]) for ref in found.best if ref in cards),
        related=tuple(Sourced(**cards[ref]) for ref in found.near if ref in cards),
        more=max(found.total - skip - len(found.best), 0),
    )


@router.get("/context")
async def read_context(
    visit: CheckedVisit,
    context: Context,
    chars: Annotated[int, Query(ge=LEAST_CHARS, le=MOST_CHARS)] = CONTEXT_CHARS,
) -> Opening:
    """Pinned notes, then those that apply everywhere, then the latest. Never a credential."""
    return await context.search.context(_id_of(visit), visit.caller.operator, chars)


@router.get("/assertions/{number}/related")
async def related_to_one(
    number: Annotated[int, Path(ge=0, le=LARGEST_NUMBER)],
    engagement_id: ReadableId,
    context: Context,
) -> RelatedNotes:
    """Up to three saved notes near a held or a saved one."""
    related = await _related(context, engagement_id, [number])
    if number not in related:
        raise Refusal(404, f"there is no item {number}")
    return RelatedNotes(related=related[number])


@router.get("/related")
async def related_to_each(
    numbers: Annotated[str, Query(pattern=SOME_NUMBERS, description="Up to 50, with commas.")],
    engagement_id: ReadableId,
    context: Context,
) -> RelatedToEach:
    """The same for several, by number. A number that names nothing is left out."""
    wanted = [int(number) for number in numbers.split(",")]
    return RelatedToEach(related=await _related(context, engagement_id, wanted))


def _id_of(visit: Visit) -> int:
    return visit.engagement_id or UNOPENED


async def _related(
    context: Parts, engagement_id: int, numbers: list[int]
) -> dict[int, tuple[Related, ...]]:
    items = await context.pool.fetch(sql("to_relate", "sayso.bridge"), engagement_id, numbers)
    texts = {item["number"]: item["content"] for item in items if item["live"]}
    found = await context.search.related(engagement_id, texts)
    cards = await _saved_cards(context, {ref for each in found.values() for ref in each.near})
    related: dict[int, tuple[Related, ...]] = {item["number"]: () for item in items}
    for item in items:
        if each := found.get(item["number"]):
            related[item["number"]] = tuple(
                Related(
                    **cards[ref],
                    # Of two saved notes, only the later can outdate the other.
                    may_be_outdated=ref == each.outdated
                    and (item["state"] == "held" or cards[ref]["said_at"] <= item["said_at"]),
                )
                for ref in each.near
                if ref in cards
            )
    return related


async def _saved_cards(context: Parts, refs: Iterable[Ref]) -> dict[Ref, dict[str, Any]]:
    """The fields of those that are still saved as they were found."""
    columns = list(zip(*refs, strict=True))
    rows = await context.pool.fetch(sql("still_saved", "sayso.bridge"), *columns) if columns else []
    return {
        Ref(row["engagement_id"], row["number"], row["version"]): dict(card_from(row))
        | {"engagement": row["engagement"], "said_at": row["said_at"]}
        for row in rows
    }
