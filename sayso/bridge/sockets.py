"""The websocket: turns in, and every reply of the engagement out."""

import asyncio
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect

from sayso.bridge.context import Caller, Context, Parts, Refusal, checked_name
from sayso.bridge.follower import Follower
from sayso.bridge.intake import Pending
from sayso.bridge.submitting import check_receipt, checked_turn
from sayso.schemas.replies import Accepted, Hello
from sayso.schemas.turns import Receipt
from sayso.store import replies
from sayso.store.database import is_outage
from sayso.store.tokens import Identity

router = APIRouter(prefix="/v1")

UNANSWERED_FRAMES = 64
"""A socket is not read while this many of its frames await an `accepted` or an `error`."""
LINGER_SECONDS = 5
"""A turn sent just before its socket closed still has this long to be admitted."""
POLICY_VIOLATION, TRY_AGAIN_LATER = 1008, 1013


@router.websocket("/engagements/{name}/ws")
async def converse(
    socket: WebSocket,
    name: str,
    caller: Caller,
    context: Context,
    after_seq: Annotated[int | None, Query(ge=0, lt=2**62)] = None,
) -> None:
    name = checked_name(name)
    start, latest = await replies.extent(context.pool, caller.operator, name)
    after = start if after_seq is None else after_seq
    follower = Follower(context.pool, caller.id, caller.operator, name, after)
    follower.reaches(latest)
    with context.feed.listen(caller.operator, name, follower):
        await socket.accept()
        await _Conversation(socket, context, caller, name, follower, after).run()


class _Conversation:
    def __init__(
        self,
        socket: WebSocket,
        parts: Parts,
        caller: Identity,
        name: str,
        follower: Follower,
        after: int,
    ) -> None:
        self._socket = socket
        self._parts = parts
        self._caller = caller
        self._name = name
        self._follower = follower
        self._after = after
        self._room = asyncio.Semaphore(UNANSWERED_FRAMES)
        self._pending: list[Pending] = []
        self._repeats: list[int] = []

    async def run(self) -> None:
        tasks = [asyncio.create_task(self._write()), asyncio.create_task(self._read())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            if self._pending:
                asyncio.get_running_loop().call_later(LINGER_SECONDS, self._abandon)
            await asyncio.gather(*tasks, return_exceptions=True)
        error = done.pop().exception()
        if error and not isinstance(error, WebSocketDisconnect):
            if not is_outage(error):
                raise error
            await self._socket.close(TRY_AGAIN_LATER, "the database is away")

    def _abandon(self) -> None:
        for pending in self._pending:
            pending.receipt.cancel()

    async def _read(self) -> None:
        while True:
            await self._room.acquire()
            message = await self._socket.receive()
            if message["type"] == "websocket.disconnect":
                return
            body = message.get("bytes") or (message.get("text") or "").encode()
            try:
                turn = checked_turn(self._parts, self._caller, body)
            except Refusal as refusal:
                self._follower.aside(refusal.error.model_dump_json())
                continue
            previous = self._pending[-1] if self._pending else None
            again = any(pending.turn_id == turn.turn_id for pending in self._pending)
            pending = self._parts.intake.submit(self._caller, self._name, turn, previous)
            # A later turn follows the last new one, not a repeat of an earlier one.
            self._pending.insert(0 if again else len(self._pending), pending)
            pending.receipt.add_done_callback(partial(self._acknowledge, pending))

    def _acknowledge(self, pending: Pending, future: asyncio.Future[Receipt]) -> None:
        self._pending.remove(pending)
        if future.cancelled():
            return
        receipt = future.result()
        try:
            check_receipt(receipt, pending.turn_id)
        except Refusal as refusal:
            self._follower.aside(refusal.error.model_dump_json())
            return
        if receipt.seq <= self._after:  # its reply is from before this socket's start
            self._repeats.append(receipt.seq)
        self._follower.aside(Accepted(turn_id=pending.turn_id, seq=receipt.seq).model_dump_json())

    async def _write(self) -> None:
        await self._socket.send_text(Hello(seq=self._after).model_dump_json())
        while True:
            asides, in_order = await self._follower.next()
            if self._follower.dismissed:
                return await self._socket.close(POLICY_VIOLATION, "the token no longer holds")
            for frame in asides:
                await self._socket.send_text(frame)
                self._room.release()
            while self._repeats:
                for frame in await self._follower.stored(self._repeats.pop(0) - 1, 1):
                    await self._socket.send_text(frame)
            for frame in in_order:
                await self._socket.send_text(frame)
