"""A turn over HTTP: one request, one reply."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Request, Response

from sayso.bridge.context import Caller, Context, Parts, Refusal, checked_name
from sayso.bridge.submitting import check_receipt, checked_turn
from sayso.schemas.replies import Reply, Working
from sayso.schemas.turns import Turn
from sayso.store import engagements, replies

router = APIRouter(prefix="/v1", tags=["turns"])


class _Waiter:
    def __init__(self, token_id: str, turn_id: str) -> None:
        self.token_id = token_id
        self._turn_id = turn_id
        self.frame: str | None = None
        self.news = asyncio.Event()

    def offer(self, seq: int, turn_id: str, frame: str) -> None:
        if turn_id == self._turn_id:
            self.frame = frame
            self.news.set()

    def reaches(self, seq: int) -> None:
        self.news.set()

    def dismiss(self) -> None:
        """A request that was let in is answered."""


@router.post(
    "/engagements/{name}/turns",
    responses={200: {"model": Reply}, 202: {"model": Working}},
    # The body is checked as a websocket's frame is, so FastAPI has to be told its shape.
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": Turn.model_json_schema()}},
        }
    },
)
async def send_turn(name: str, request: Request, caller: Caller, context: Context) -> Response:
    """Sending a turn again returns the same reply and does nothing more."""
    engagement = checked_name(name)
    turn = checked_turn(context, caller, await request.body())
    waiter = _Waiter(caller.id, turn.turn_id)
    receipt = None
    with context.feed.listen(caller.operator, engagement, waiter), suppress(TimeoutError):
        async with asyncio.timeout(context.settings.reply_wait_seconds):
            receipt = await context.intake.submit(caller, engagement, turn).receipt
            check_receipt(receipt, turn.turn_id)
            if receipt.status == "repeat":
                waiter.news.set()
            while True:
                await waiter.news.wait()
                waiter.news.clear()
                frame = waiter.frame or await _stored(context, caller.operator, name, receipt.seq)
                if frame:
                    return Response(frame, media_type="application/json")
    if receipt is None:
        message = "the turn is not yet known to be recorded; send it again with the same turn_id"
        raise Refusal(503, message, turn_id=turn.turn_id, retry_after=1)
    working = Working(turn_id=turn.turn_id, seq=receipt.seq)
    return Response(working.model_dump_json(), 202, media_type="application/json")


async def _stored(context: Parts, operator: str, name: str, seq: int) -> str | None:
    engagement_id = await engagements.find(context.pool, operator, name)
    found = await replies.fetch(context.pool, engagement_id or 0, seq - 1, 1)
    return found[0].model_dump_json() if found else None
