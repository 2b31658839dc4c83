"""A turn over HTTP: one request, one reply."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, Request, Response

from sayso.bridge.context import Context, Followed, Parts, Refusal, Visit, Visiting
from sayso.bridge.follower import stored_frames
from sayso.bridge.hearing import heard
from sayso.bridge.submitting import check_receipt, check_room, read_turn
from sayso.schemas.replies import Reply, Working
from sayso.schemas.turns import Turn

router = APIRouter(prefix="/v1", tags=["turns"])


class _Waiter:
    def __init__(self, visit: Visit, turn_id: str) -> None:
        self.token_id = visit.caller.id
        self.engagement = visit.name if visit.engagement_id else None
        self._turn_id = turn_id
        self._is_agent = bool(visit.caller.agent)
        self.frames: list[str] = []
        self.news = asyncio.Event()

    def offer(self, seq: int, turn_id: str, frame: str) -> None:
        if turn_id == self._turn_id:
            # An agent's reply is read from the record, which leaves out secrets.
            self.frames = [] if self._is_agent else [frame]
            self.news.set()

    def reaches(self, seq: int) -> None:
        self.news.set()

    def forget(self, engagement: str) -> None:
        self.frames = []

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
async def send_turn(
    request: Request, visit: Visiting, context: Context, mark: Followed = None
) -> Response:
    """Sending a turn again returns the same reply and does nothing more."""
    turn = read_turn(await request.body())
    if mark and not turn.mark:
        turn = turn.model_copy(update={"mark": mark})
    return await answer(turn, visit, context)


async def answer(turn: Turn, visit: Visit, context: Parts) -> Response:
    check_room(context, visit.caller, turn)
    waiter = _Waiter(visit, turn.turn_id)
    receipt = None
    with context.feed.listen(visit.owner, visit.name, waiter), suppress(TimeoutError):
        async with asyncio.timeout(context.settings.reply_wait_seconds):
            receipt = await context.intake.submit(visit.caller, visit.called, turn).receipt
            check_receipt(receipt, turn.turn_id)
            if receipt.status == "repeat":
                waiter.news.set()
            while True:
                await waiter.news.wait()
                waiter.news.clear()
                before = receipt.seq - 1
                if found := waiter.frames or await stored_frames(context.pool, visit, before, 1):
                    frame = found[0]
                    if visit.caller.seat:
                        frame = heard(Reply.model_validate_json(frame), visit).model_dump_json()
                    return Response(frame, media_type="application/json")
    if receipt is None:
        message = "the turn is not yet known to be recorded; send it again with the same turn_id"
        raise Refusal(503, message, turn_id=turn.turn_id, retry_after=1)
    working = Working(turn_id=turn.turn_id, seq=receipt.seq)
    return Response(working.model_dump_json(), 202, media_type="application/json")
