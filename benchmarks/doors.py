"""The two ways that the load reaches a server. Both give `ask(engagement, said)`: the reply."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from pydantic_core import from_json, to_json
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.contenders import contact
from benchmarks.load import OPERATOR, Conversation, Said, WrongResult
from benchmarks.rig import Place
from benchmarks.wire import Wire
from sayso.outbox.streams import REPLIES, TURNS

Reply = dict[str, Any]
Ask = Callable[[str, Said], Awaitable[Reply]]


@asynccontextmanager
async def stream_door(place: Place) -> AsyncIterator[Ask]:
    waiting: dict[tuple[str, str], asyncio.Future[Reply]] = {}

    def deliver(delivery: dict[str, Any]) -> None:
        reply = delivery["reply"]
        # Delivery is at least once, so a reply may come when nobody waits for it any more.
        future = waiting.pop((delivery["engagement"], reply["turn_id"]), None)
        if future and not future.done():
            future.set_result(reply)

    def ask(engagement: str, said: Said) -> Awaitable[Reply]:
        turn = {"turn_id": said.turn_id, "text": said.text}
        wire.send(to_json({"operator": OPERATOR, "engagement": engagement, **turn}).decode())
        future = waiting[engagement, said.turn_id] = asyncio.get_running_loop().create_future()
        return future

    wire = Wire(place.redis_url, place.prefix, reads=REPLIES, writes=TURNS)
    async with wire.running(deliver):
        yield ask


@asynccontextmanager
async def socket_door(place: Place, talks: Sequence[Conversation]) -> AsyncIterator[Ask]:
    """One websocket for each conversation."""
    server = contact(place.data_dir)
    sockets: dict[str, ClientConnection] = {}

    async def ask(engagement: str, said: Said) -> Reply:
        socket = sockets[engagement]
        await socket.send(to_json({"turn_id": said.turn_id, "text": said.text}), text=True)
        while True:
            frame: Reply = from_json(await socket.recv(decode=False))
            if frame["type"] == "reply":
                return frame
            if frame["type"] == "error":
                raise WrongResult(f"{engagement} was refused: {frame['message']}")

    try:
        for talk in talks:
            sockets[talk.name] = await connect(
                f"{server.url.replace('http', 'ws', 1)}/v1/engagements/{talk.name}/ws",
                additional_headers={"Authorization": f"Bearer {server.token}"},
                compression=None,
                ping_interval=None,
                proxy=None,
            )
        yield ask
    finally:
        await asyncio.gather(*(socket.close() for socket in sockets.values()))
