"""Finding notes without a turn, so that nothing is recorded."""

from collections.abc import Iterable
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request

from sayso.bridge.context import (
    CheckedVisit,
    Context,
    EngagementId,
    Parts,
    Person,
    ReadableId,
    Refusal,
    Viewing,
)
from sayso.handlers import showing
from sayso.handlers.reach import Viewer
from sayso.handlers.targets import LIVE
from sayso.schemas.base import Frozen
from sayso.schemas.intents import Recall
from sayso.schemas.limits import LARGEST_NUMBER, TEXT_CHARS
from sayso.schemas.records import Item, Ref
from sayso.schemas.replies import Recollection, Related, Sourced
from sayso.store import items
from sayso.summaries import context as opening

router = APIRouter(prefix="/v1/engagements/{name}", tags=["finding"])

CONTEXT_CHARS = 4_000
LEAST_CHARS = 50
MOST_CHARS = 100_000
MOST_OMITTED = 20_000
SOME_NUMBERS = r"^[0-9]{1,9}(,[0-9]{1,9}){0,49}$"
RANGES = r"^([0-9]{1,9}(-[0-9]{1,9})?(,|$))*$"


class Searched(Frozen):
    recalled: tuple[Recollection, ...]
    related: tuple[Sourced, ...]
    more: int
    """How many further notes answer. `skip` goes on to them."""


class Unfiled(Frozen):
    groups: list[tuple[Sourced, ...]]


class RelatedNotes(Frozen):
    related: tuple[Related, ...]


class RelatedToEach(Frozen):
    related: dict[int, tuple[Related, ...]]


@router.get("/search")
async def search(
    visit: CheckedVisit,
    viewer: Viewing,
    context: Context,
    q: Annotated[str, Query(min_length=1, max_length=TEXT_CHARS)],
    skip: Annotated[int, Query(ge=0, le=LARGEST_NUMBER // 2)] = 0,
) -> Searched:
    """The saved notes that answer a question, and those that are only near it."""
    question = Recall(query=q, skip=skip)
    found = await context.search.find(
        viewer.engagement_id, question, visit.owner, reader=viewer.kind, member=bool(viewer.joined)
    )
    notes = await _saved(context, found.refs)
    earlier = set() if viewer.narrow else set(found.earlier) - notes.keys()
    notes |= await items.as_they_were(context.pool, earlier)
    later = await items.later_notes(context.pool, viewer.engagement_id, notes.values())
    later = {number: viewer.sees(note) for number, note in later.items()}

    def given(refs: Iterable[Ref]) -> list[Item]:
        seen = viewer.finds((notes[ref] for ref in refs if ref in notes), later.values())
        return showing.with_later(seen, later)

    answers = given(found.best)
    return Searched(
        recalled=tuple(
            showing.shown_as(Recollection, note, earlier=note.ref in earlier) for note in answers
        ),
        related=showing.sourced(note for note in given(found.near) if note not in answers),
        more=max(found.total - skip - len(found.best) + found.joined, 0),
    )


@router.get("/context")
async def read_context(
    request: Request,
    visit: CheckedVisit,
    context: Context,
    chars: Annotated[int, Query(ge=LEAST_CHARS, le=MOST_CHARS)] = CONTEXT_CHARS,
    omit: Annotated[str, Query(pattern=RANGES, description="Numbers, as in `1-7,9`.")] = "",
) -> opening.Context:
    """Pinned notes, those that apply everywhere, and the rest by topic. Never a secret."""
    ends = ([int(end) for end in part.split("-")] for part in omit.split(",") if part)
    ranges = [range(part[0], part[-1] + 1) for part in ends]
    if sum(map(len, ranges)) > MOST_OMITTED:
        raise Refusal(422, f"omit: names more than {MOST_OMITTED} notes")
    page = (context.settings.public_url or str(request.base_url)).rstrip("/")
    asked = opening.Request(
        engagement_id=visit.engagement_id or 0,
        operator=visit.caller.operator,
        chars=chars,
        omit=[number for numbers in ranges for number in numbers],
        review_url=f"{page}/#view=review",
    )
    return await opening.context(context.pool, asked)


@router.get("/assertions/{number}/related")
async def related_to_one(
    number: Annotated[int, Path(ge=0, le=LARGEST_NUMBER)],
    _: ReadableId,
    viewer: Viewing,
    context: Context,
) -> RelatedNotes:
    """Up to three saved notes near a held or a saved one."""
    related = await _related(context, viewer, [number])
    if number not in related:
        raise Refusal(404, f"there is no item {number}")
    return RelatedNotes(related=related[number])


@router.get("/related")
async def related_to_each(
    numbers: Annotated[str, Query(pattern=SOME_NUMBERS, description="Up to 50, with commas.")],
    _: ReadableId,
    viewer: Viewing,
    context: Context,
) -> RelatedToEach:
    """The same for several, by number. A number that names nothing is left out."""
    return RelatedToEach(related=await _related(context, viewer, map(int, numbers.split(","))))


@router.get("/unfiled")
async def unfiled(_: Person, own: EngagementId, viewer: Viewing, context: Context) -> Unfiled:
    """Groups of saved notes that have no topic, and resemble each other."""
    groups = await context.search.unfiled(own)
    saved = await _saved(context, {ref for group in groups for ref in group})
    seen = (viewer.finds(saved[ref] for ref in group if ref in saved) for group in groups)
    return Unfiled(groups=[showing.sourced(group) for group in seen if group[1:]])


async def _related(
    context: Parts, viewer: Viewer, numbers: Iterable[int]
) -> dict[int, tuple[Related, ...]]:
    own = viewer.engagement_id
    named = (await items.current(context.pool, (Ref(own, n, 0) for n in numbers))).values()
    # What lies near a secret, or a note that is gone, would hint at its words.
    texts = {
        item.number: item.content
        for item in map(viewer.sees, named)
        if item.content and item.state in LIVE and not item.grant
    }
    found = await context.search.related(own, texts, reader=viewer.kind, member=bool(viewer.joined))
    saved = await _saved(context, {ref for each in found.values() for ref in each.near})

    def near(item: Item) -> Iterable[Related]:
        each = found[item.number]
        for note in viewer.finds(saved[ref] for ref in each.near if ref in saved):
            # Of two saved notes, only the later can outdate the other.
            later = item.state == "held" or note.said_at <= item.said_at
            marked = note.ref == each.outdated and later and not item.kept
            yield showing.shown_as(Related, note, may_be_outdated=marked)

    return {item.number: tuple(near(item)) if item.number in found else () for item in named}


async def _saved(context: Parts, refs: set[Ref]) -> dict[Ref, Item]:
    """Those that are still saved as they were found."""
    now = await items.current(context.pool, refs)
    return {ref: note for ref, note in now.items() if ref in refs and note.state == "committed"}
