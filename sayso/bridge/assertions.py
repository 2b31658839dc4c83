"""Reading an engagement's assertions."""

from typing import Annotated

from fastapi import APIRouter, Path, Query

from sayso.bridge.context import Context, ReadableId, Reader, Refusal
from sayso.schemas.base import ItemState, Kind
from sayso.schemas.limits import LARGEST_NUMBER
from sayso.schemas.records import Assertion, AssertionPage
from sayso.search.typed import read_typed
from sayso.store import assertions
from sayso.store.assertions import Wanted

router = APIRouter(prefix="/v1/engagements/{name}/assertions", tags=["assertions"])

LARGEST_PAGE = 500


@router.get("")
async def list_assertions(
    reader: Reader,
    engagement_id: ReadableId,
    context: Context,
    after: Annotated[int, Query(ge=0, le=LARGEST_NUMBER)] = 0,
    before: Annotated[int | None, Query(ge=0, le=LARGEST_NUMBER)] = None,
    limit: Annotated[int, Query(ge=1, le=LARGEST_PAGE)] = 200,
    state: ItemState | None = None,
    kind: Kind | None = None,
    pinned: bool | None = None,
    q: Annotated[str | None, Query(max_length=1000, pattern=r"^[^\x00]*$")] = None,
    topic: Annotated[str | None, Query(max_length=1000, pattern=r"^[^\x00]*$")] = None,
    mine: Annotated[bool, Query(description="Held by the caller or their agents.")] = False,
    elsewhere: Annotated[
        bool, Query(description="The operator's notes of other engagements that apply here.")
    ] = False,
    numbers: Annotated[str | None, Query(pattern=r"^[0-9]{1,9}(,[0-9]{1,9})*$")] = None,
) -> AssertionPage:
    """By number; newest first when `before` is given. `next` is the next `after`, or `before`."""
    patterns, or_number = read_typed(q) if q and q.strip() else (None, None)
    if elsewhere:
        if reader.agent:
            raise Refusal(403, "an agent cannot list other engagements' notes")
        if reader.seat:
            return AssertionPage(assertions=(), next=None)
        return await assertions.elsewhere(
            context.pool, reader.operator, engagement_id, patterns, limit
        )
    wanted = Wanted(
        after=after,
        before=before,
        state=state,
        kind=kind,
        pinned=pinned,
        patterns=patterns,
        or_number=or_number,
        numbers=[int(number) for number in numbers.split(",")] if numbers else None,
        topic=topic,
        author=(reader.member or "") if mine else None,
    )
    return await assertions.page(context.pool, reader, engagement_id, wanted, limit)


@router.get("/{number}")
async def read_assertion(
    number: Annotated[int, Path(ge=0, le=LARGEST_NUMBER)],
    reader: Reader,
    engagement_id: ReadableId,
    context: Context,
) -> Assertion:
    page = await assertions.page(context.pool, reader, engagement_id, Wanted(numbers=[number]), 1)
    if not page.assertions:
        raise Refusal(404, f"there is no item {number}")
    return page.assertions[0]
