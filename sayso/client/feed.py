"""An engagement's replies over a websocket: once each and in order, across reconnections."""

import asyncio
import json
from collections.abc import Callable
from typing import Any, Self
from urllib.parse import urlencode

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from sayso.client.backoff import Backoff
from sayso.client.contact import Locator
from sayso.client.errors import Locked, Unreachable, refusal, rejection
from sayso.client.link import CONNECT_SECONDS, PASSING_FAULTS, TOO_FAST
from sayso.client.models import Reply

RETRIED = (TOO_FAST, *PASSING_FAULTS)


class Feed:
    """Connected on entry, so that no reply made inside the `async with` is missed."""

    seq: int
    """The last reply given out; at first, the one that the feed starts after."""
    mark: str | None
    """Of that reply. On reconnecting, a record that lacks it raises `OtherRecord`."""
    _socket: ClientConnection

    def __init__(
        self,
        locator: Locator,
        path: str,
        after_seq: int | None,
        patience: float,
        mark: str | None = None,
        on_erased: Callable[[], object] | None = None,
    ) -> None:
        self.mark = mark
        self._on_erased = on_erased
        self._locator = locator
        self._path = path
        self._first_after = after_seq
        self._patience = patience

    async def __aenter__(self) -> Self:
        await self._connect(self._first_after)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Reply:
        while True:
            try:
                frame = await self._next_frame(self._socket, "reply")
            except ConnectionClosed:
                await self._reconnect()
                continue
            reply = Reply.read(frame)
            if reply.seq > self.seq:
                self.seq, self.mark = reply.seq, reply.mark
                return reply

    async def _reconnect(self) -> None:
        backoff = Backoff(self._patience)
        await backoff.pause()
        while True:
            try:
                if self._locator.needs_passphrase:  # A prompt would break in on the program.
                    raise Locked("the data folder was locked; follow it again")
                return await self._connect(self.seq)
            except Unreachable:
                if not await backoff.pause():
                    raise

    async def _connect(self, after_seq: int | None) -> None:
        contact = self._locator.find()
        place = {"after_seq": after_seq, "mark": self.mark}
        given = urlencode({name: value for name, value in place.items() if value is not None})
        query = f"?{given}" if given else ""
        try:
            socket = await connect(
                "ws" + contact.url.removeprefix("http") + self._path + query,
                additional_headers=contact.headers,
                proxy=True if self._locator.may_use_proxy else None,
                open_timeout=CONNECT_SECONDS,
                close_timeout=1,
                # A reply carries up to a hundred held notes, each of which may be long.
                max_size=None,
            )
            try:
                hello = await asyncio.wait_for(self._next_frame(socket, "hello"), self._patience)
            except BaseException:
                await socket.close()
                raise
        except InvalidStatus as error:
            refused = rejection(error.response.status_code, error.response.body)
            raise (Unreachable(str(refused)) if refused.status in RETRIED else refused) from None
        except (OSError, WebSocketException) as error:
            raise self._locator.unreachable(str(error) or type(error).__name__) from None
        self._socket = socket
        self.seq = hello["seq"] if after_seq is None else after_seq
        self.mark = hello.get("mark") or self.mark

    async def _next_frame(self, socket: ClientConnection, wanted: str) -> dict[str, Any]:
        """Passes over frames of other types, which a later server may add."""
        while True:
            try:
                frame = json.loads(await socket.recv())
            except ValueError:
                continue
            kind = frame.get("type") if isinstance(frame, dict) else None
            if self._on_erased and (kind == "erased" or (kind == "reply" and frame.get("erased"))):
                self._on_erased()
            if kind == wanted:
                return dict(frame)
            # The feed sends nothing, so an error is about the connection itself.
            if kind == "error" and frame["status"] not in RETRIED:
                raise refusal(frame["status"], frame)
