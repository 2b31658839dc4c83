"""An engagement's conversation, a page at a time."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from datetime import datetime
from typing import Annotated

from asyncpg import Record
from fastapi import APIRouter, Query

from sayso.bridge.context import Context, EngagementId, Visit, Visiting
from sayso.bridge.hearing import heard, wrote
from sayso.language.secrets import looks_secret
from sayso.schemas import limits
from sayso.schemas.base import ActorKind, Frozen
from sayso.schemas.orders import read_order
from sayso.schemas.references import WITHHELD
from sayso.schemas.replies import Reply
from sayso.schemas.turns import Form
from sayso.schemas.unseen import visible
from sayso.store import replies
from sayso.store.database import Database
from sayso.store.sql import sql

router = APIRouter(prefix="/v1/engagements", tags=["browse"])

LAST_SEQ = 2**62
REPLIES_AT_ONCE = 10
"""A reply's size is known only once it is read, so a page is filled a few at a time."""

Seq = Annotated[int | None, Query(ge=0, le=LAST_SEQ)]
Limit = Annotated[int, Query(ge=1, le=200)]


class Exchange(Frozen):
    seq: int
    turn_id: str
    text: str
    """A command's is in plain words. Empty once erased."""
    form: Form
    command: str | None = None
    """A command as it was sent."""
    erased: bool
    overheard: bool = False
    """Another person's turn: it has no text, and is listed only if it wrote something."""
    actor_kind: ActorKind
    actor_name: str
    received_at: datetime
    reply: Reply | None
    """Null while the turn is being worked on."""


class History(Frozen):
    history: list[Exchange]
    next: int | None


@router.get("/{name}/history")
async def history(
    context: Context,
    visit: Visiting,
    engagement_id: EngagementId,
    before: Seq = None,
    after: Seq = None,
    limit: Limit = 50,
) -> History:
    """Turns with their replies, oldest first: those just after `after`, else the last `before`.

    `next` is the value of the same parameter for the next page. A page of long turns is shorter.
    """
    query = sql("turns", "sayso.bridge").format(order="DESC" if after is None else "ASC")
    seat = visit.caller.seat
    first = max(after or 0, seat.joined - 1 if seat else 0)
    bounds = first, LAST_SEQ if before is None else before, limit, limits.PAGE_BYTES
    rows = await context.pool.fetch(query, engagement_id, *bounds, visit.caller.member)
    page, room = [], limits.PAGE_BYTES
    async with aclosing(_exchanges(context.pool, visit, engagement_id, rows)) as exchanges:
        async for exchange in exchanges:
            page.append(exchange)
            if (room := room - len(exchange.model_dump_json().encode())) <= 0:
                break
    following = page[-1].seq if page and rows[len(page) - 1]["followed"] else None
    shown = (each for each in page if not each.overheard or (each.reply and wrote(each.reply)))
    return History(history=sorted(shown, key=lambda exchange: exchange.seq), next=following)


async def _exchanges(
    db: Database, visit: Visit, engagement_id: int, rows: Sequence[Record]
) -> AsyncGenerator[Exchange]:
    for_agent = bool(visit.caller.agent)
    for start in range(0, len(rows), REPLIES_AT_ONCE):
        some = rows[start : start + REPLIES_AT_ONCE]
        after = min(row["seq"] for row in some) - 1
        answers = await replies.fetch(db, engagement_id, after, len(some), for_agent=for_agent)
        by_seq = {reply.seq: heard(reply, visit) for reply in answers}
        for row in some:
            fields = dict(row, reply=by_seq.get(row["seq"]))
            if row["overheard"]:
                yield Exchange.model_validate(fields | {"turn_id": "", "text": ""})
                continue
            if row["form"] == "command" and not row["erased"]:
                fields |= {"text": read_order(row["text"]).plainly(), "command": row["text"]}
            exchange = Exchange.model_validate(fields)
            yield _without_secrets(exchange) if for_agent else exchange


def _without_secrets(exchange: Exchange) -> Exchange:
    """Only its reply shows whether a turn was about a secret, and an import's quotes nothing."""
    reply, text = exchange.reply, exchange.text
    if exchange.erased or not (
        reply is None or reply.withheld or exchange.form == "import" or looks_secret(text)
    ):
        return exchange.model_copy(update={"text": visible(text)})
    return exchange.model_copy(update={"text": WITHHELD, "command": None})
