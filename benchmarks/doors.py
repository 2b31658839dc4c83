"""The ways that a load reaches a server. Streams and sockets give `ask(engagement, said)`."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple
from uuid import uuid4

import httpx2
from prometheus_client.parser import text_string_to_metric_families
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


class RelatedCount(NamedTuple):
    sought: float
    skipped: float

    def skipped_since(self, before: "RelatedCount") -> float:
        """The percentage of drafts whose reply went without related notes."""
        return 100 * (self.skipped - before.skipped) / max(1, self.sought - before.sought)


@dataclass(frozen=True)
class Http:
    client: httpx2.AsyncClient

    async def say(self, engagement: str, text: str, form: str = "speech") -> Reply:
        turn = {"turn_id": uuid4().hex, "text": text, "form": form}
        while True:
            response = await self.client.post(f"/v1/engagements/{engagement}/turns", json=turn)
            if response.status_code != 202:
                return _body(response)

    async def get(self, path: str) -> Reply:
        return _body(await self.client.get(path))

    async def post(self, path: str, **body: str) -> Reply:
        return _body(await self.client.post(path, json=body))

    async def related(self) -> RelatedCount:
        families = text_string_to_metric_families((await self.client.get("/metrics")).text)
        counts = {
            sample.labels["outcome"]: sample.value
            for family in families
            for sample in family.samples
            if sample.name == "sayso_neighbours_total"
        }
        return RelatedCount(sum(counts.values()), counts.get("skipped", 0))


def _body(response: httpx2.Response) -> Reply:
    body: Reply = response.json()
    if response.is_error:
        raise WrongResult(f"{response.url.path} was refused: {body['message']}")
    return body


@asynccontextmanager
async def http_door(place: Place, token: str | None = None) -> AsyncIterator[Http]:
    server = contact(place.data_dir)
    headers = {"Authorization": f"Bearer {token or server.token}"}
    async with httpx2.AsyncClient(
        base_url=server.url, headers=headers, timeout=60, trust_env=False, verify=False
    ) as client:
        yield Http(client)
