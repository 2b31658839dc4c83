"""The websocket: turns in, and every reply of the engagement out."""

import asyncio
import time
from collections import deque
from collections.abc import Coroutine
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect

from sayso.bridge.context import Context, Followed, Parts, Refusal, Visit, Visiting
from sayso.bridge.errors import other_record
from sayso.bridge.follower import Follower
from sayso.bridge.hearing import Removed, frame_for
from sayso.bridge.intake import Pending
from sayso.bridge.submitting import check_receipt, check_room, read_turn
from sayso.schemas.replies import Accepted, Hello
from sayso.schemas.turns import Receipt, Turn
from sayso.store import engagements, replies
from sayso.store.database import is_outage

router = APIRouter(prefix="/v1")

UNANSWERED_FRAMES = 64
"""A socket is not read while this many of its frames await an `accepted` or an `error`."""
LINGER_SECONDS = 5
"""A turn sent just before its socket closed still has this long to be admitted."""
PUT_OFF_TURNS = 10_000
PUT_OFF_SECONDS = 60
"""After a silence this long, a client is taken to have given up the turns that were put off."""
POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013


@router.websocket("/engagements/{name}/ws")
async def converse(
    socket: WebSocket,
    visit: Visiting,
    context: Context,
    after_seq: Annotated[int | None, Query(ge=0, lt=2**62)] = None,
    mark: Followed = None,
) -> None:
    pool = context.pool
    if mark and not await engagements.has_mark(pool, visit.engagement_id, mark):
        # As a frame, since a browser hides why a socket was refused.
        await socket.accept()
        await socket.send_text(other_record().error.model_dump_json())
        await socket.close(POLICY_VIOLATION, "this is another record")
        return
    start, latest = await replies.extent(pool, visit.owner, visit.name)
    after = start if after_seq is None or visit.caller.narrow else after_seq
    if seat := visit.caller.seat:  # nothing from before they joined, and no way past a removal
        after = min(max(after, seat.joined - 1), start)
    reached = await engagements.mark_at(pool, visit.engagement_id, after) if after else None
    hello = Hello(seq=after, latest=latest, mark=reached, now=datetime.now(UTC))
    follower = Follower(pool, visit, after)
    follower.reaches(latest)
    with context.feed.listen(visit.owner, visit.name, follower):
        await socket.accept()
        await _Conversation(socket, context, visit, follower).run(hello)


async def attend(
    socket: WebSocket, dismissed: asyncio.Event, *work: Coroutine[Any, Any, None]
) -> None:
    """Runs a socket's work until any of it ends or its token does, whatever it is waiting for."""
    tasks = [asyncio.create_task(job) for job in (*work, dismissed.wait())]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    error = done.pop().exception()
    if dismissed.is_set():
        await _close(socket, POLICY_VIOLATION, "the token no longer holds")
    elif isinstance(error, Removed):
        await _close(socket, POLICY_VIOLATION, "you are no longer a member")
    elif error and is_outage(error):
        await _close(socket, TRY_AGAIN_LATER, "the database is away")
    elif error and not isinstance(error, WebSocketDisconnect):
        raise error


async def _close(socket: WebSocket, code: int, reason: str) -> None:
    # A peer that has stopped reading never takes the closing frame, and one may be gone already.
    with suppress(TimeoutError, WebSocketDisconnect, RuntimeError):
        async with asyncio.timeout(1):
            await socket.close(code, reason)


class _Conversation:
    def __init__(self, socket: WebSocket, parts: Parts, visit: Visit, follower: Follower) -> None:
        self._socket = socket
        self._parts = parts
        self._visit = visit
        self._follower = follower
        self._room = asyncio.Semaphore(UNANSWERED_FRAMES)
        self._pending: list[Pending] = []
        self._put_off: deque[str] = deque()
        self._put_off_at = 0.0

    async def run(self, hello: Hello) -> None:
        try:
            await attend(self._socket, self._follower.dismissed, self._write(hello), self._read())
        finally:
            if self._pending:
                asyncio.get_running_loop().call_later(LINGER_SECONDS, self._abandon)

    def _abandon(self) -> None:
        for pending in self._pending:
            pending.receipt.cancel()

    async def _read(self) -> None:
        while len(self._put_off) < PUT_OFF_TURNS:
            await self._room.acquire()
            message = await self._socket.receive()
            if message["type"] == "websocket.disconnect":
                return
            # Not being read slows a sender down, and costs it no turn.
            while self._parts.intake.is_behind(self._visit.caller):  # noqa: ASYNC110
                await asyncio.sleep(0.1)
            try:
                turn = read_turn(message.get("bytes") or (message.get("text") or "").encode())
                self._wait_its_turn(turn)
            except Refusal as refusal:
                self._follower.aside(refusal.error.model_dump_json())
            else:
                self._submit(turn)
        await _close(self._socket, TRY_AGAIN_LATER, "too many turns were refused")

    def _wait_its_turn(self, turn: Turn) -> None:
        """A turn that was told to wait is overtaken by none that was sent after it."""
        if self._put_off and time.monotonic() - self._put_off_at > PUT_OFF_SECONDS:
            self._put_off.clear()
        try:
            if self._put_off and turn.turn_id != self._put_off[0]:
                message = "an earlier turn was told to wait; send those again first, in order"
                raise Refusal(429, message, turn_id=turn.turn_id, retry_after=1)
            check_room(self._parts, self._visit.caller, turn)
        except Refusal:
            self._put_off_at = time.monotonic()
            if turn.turn_id not in self._put_off:
                self._put_off.append(turn.turn_id)
            raise
        if self._put_off:
            self._put_off.popleft()

    def _submit(self, turn: Turn) -> None:
        previous = self._pending[-1] if self._pending else None
        again = any(pending.turn_id == turn.turn_id for pending in self._pending)
        pending = self._parts.intake.submit(self._visit.caller, self._visit.called, turn, previous)
        # A later turn follows the last new one, not a repeat of an earlier one.
        self._pending.insert(0 if again else len(self._pending), pending)
        pending.receipt.add_done_callback(partial(self._acknowledge, pending))

    def _acknowledge(self, pending: Pending, future: asyncio.Future[Receipt]) -> None:
        self._pending.remove(pending)
        if future.cancelled():
            return
        receipt = future.result()
        if receipt.status == "revoked":
            self._follower.dismiss()
            return
        try:
            check_receipt(receipt, pending.turn_id)
        except Refusal as refusal:
            self._follower.aside(refusal.error.model_dump_json())
            return
        self._follower.owe(receipt.seq)
        self._follower.aside(Accepted(turn_id=pending.turn_id, seq=receipt.seq).model_dump_json())

    async def _write(self, hello: Hello) -> None:
        await self._socket.send_text(hello.model_dump_json())
        while True:
            asides, due = await self._follower.next()
            for frame in asides:
                await self._socket.send_text(frame)
                self._room.release()
            for frame in due:
                if given := frame_for(frame, self._visit):
                    await self._socket.send_text(given)
