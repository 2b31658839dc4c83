"""Erasing a note, a turn, an engagement or an operator. These ask no question."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated

from fastapi import APIRouter, Path, Query

from sayso.bridge.context import Administrator, Context, EngagementId, Operator, Parts, Refusal
from sayso.bridge.submitting import check_receipt
from sayso.erasing import requests
from sayso.erasing.queries import query
from sayso.erasing.requests import Aim, CannotWrite, NotErased, NotThere, Reach, Send
from sayso.replies.erasing import LEFT
from sayso.schemas.base import Frozen
from sayso.schemas.limits import LARGEST_NUMBER
from sayso.schemas.turns import Name, Turn
from sayso.store.tokens import Identity

router = APIRouter(prefix="/v1", tags=["erasing"])

DryRun = Annotated[bool, Query(description="Say what would be erased, and erase nothing.")]


class Erasures(Frozen):
    erased: list[Reach]
    dry_run: bool
    left: list[str]
    """What PostgreSQL's files will keep of the words, in sentences. Usually nothing."""


@router.delete("/engagements/{name}/assertions/{number}")
async def erase_note(
    context: Context,
    caller: Operator,
    engagement_id: EngagementId,
    number: Annotated[int, Path(ge=0, le=LARGEST_NUMBER)],
    dry_run: DryRun = False,
) -> Erasures:
    """Erases the words of all its versions, and of the items that hold them. There is no undo."""
    return await _erase(context, caller, Aim(engagement_id, number=number), dry_run)


@router.delete("/engagements/{name}/turns/{seq}")
async def erase_turn(
    context: Context,
    caller: Operator,
    engagement_id: EngagementId,
    seq: Annotated[int, Path(ge=0, lt=2**62)],
    dry_run: DryRun = False,
) -> Erasures:
    """Erases what one turn said. A note that it held stays, and is listed in `kept`."""
    return await _erase(context, caller, Aim(engagement_id, turn=seq), dry_run)


@router.delete("/engagements/{name}")
async def erase_engagement(
    context: Context, caller: Operator, engagement_id: EngagementId, dry_run: DryRun = False
) -> Erasures:
    """Erases every item and turn, and archives what is left: numbers, names and times."""
    return await _erase(context, caller, Aim(engagement_id), dry_run)


@router.delete("/operators/{operator}")
async def erase_operator(
    context: Context,
    caller: Administrator,
    operator: Annotated[Name, Path()],
    dry_run: DryRun = False,
) -> Erasures:
    """Ends their tokens, and erases their engagements and their turns and drafts in others'."""
    send = _sender(context, caller)
    with _refusals():
        erased = await requests.erase_operator(context.pool, send, operator, dry_run=dry_run)
    return await _report(context, erased, dry_run)


async def _erase(context: Parts, caller: Identity, aim: Aim, dry_run: bool) -> Erasures:
    with _refusals():
        if dry_run:
            reach = await requests.reach(context.pool, aim)
        else:
            reach = await requests.erase(context.pool, _sender(context, caller), aim)
    return await _report(context, [reach], dry_run)


async def _report(context: Parts, erased: list[Reach], dry_run: bool) -> Erasures:
    left = [LEFT[cause] for cause in await context.pool.fetchval(query("left"))]
    return Erasures(erased=erased, dry_run=dry_run, left=left)


@dataclass(eq=False)
class _Awaiting:
    """The feed reads receipts only while someone follows it."""

    token_id: str

    def stir(self) -> None:
        pass

    def dismiss(self) -> None:
        pass


def _sender(context: Parts, caller: Identity) -> Send:
    async def send(operator: str, engagement: str, turn: Turn) -> int:
        owner = replace(caller, operator=operator, admin=False)
        try:
            with context.feed.watch(operator, _Awaiting(caller.id)):
                async with asyncio.timeout(context.settings.reply_wait_seconds):
                    receipt = await context.intake.submit(owner, engagement, turn).receipt
        except TimeoutError:
            message = "the erasure is not known to have begun; ask for it again"
            raise Refusal(503, message, retry_after=1) from None
        check_receipt(receipt, turn.turn_id)
        return receipt.seq

    return send


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except NotThere as error:
        raise Refusal(404, str(error)) from None
    except NotErased as error:
        raise Refusal(409, str(error)) from None
    except CannotWrite as error:
        raise Refusal(503, str(error), retry_after=1) from None
