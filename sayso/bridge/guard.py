"""Stands before every route: keeps other sites' pages out, and bounds what is read."""

import asyncio
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sayso.bridge.context import Refusal
from sayso.bridge.errors import response
from sayso.bridge.submitting import too_large
from sayso.schemas import limits
from sayso.settings import Settings

UPLOAD_PATH = "/v1/imports"

_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        public = urlsplit(settings.public_url or "")
        self._public_origin = f"{public.scheme}://{public.netloc}".lower()
        self._hosts = {*_LOOPBACK, settings.host, public.hostname} - {None}
        self._embedders = settings.embed_origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refusal := self._screen(scope):
            await response(refusal.error)(scope, receive, send)
        elif scope["type"] == "http":
            await self._app(scope, _bounded(scope, receive), send)
        else:
            await self._app(scope, receive, _with_offered_token(scope, send))

    def _screen(self, scope: Scope) -> Refusal | None:
        headers = MutableHeaders(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        name = host.partition("]")[0][1:] if host.startswith("[") else host.partition(":")[0]
        # DNS rebinding needs a name, so the address that the request came in on is safe.
        if name not in self._hosts and name != scope["server"][0]:
            return Refusal(403, "unknown Host; set SAYSO_PUBLIC_URL to the address that you use")
        if origin in ("", self._public_origin) or origin.partition("://")[2] == host:
            return None
        del headers["cookie"]  # Another site never acts with this browser's sign-in.
        if origin in self._embedders or scope.get("method") in ("GET", "HEAD"):
            return None
        return Refusal(403, "the request's Origin is another site; see SAYSO_EMBED_ORIGINS")


def _with_offered_token(scope: Scope, send: Send) -> Send:
    """A browser cannot give a websocket headers, so it offers the subprotocols `sayso, TOKEN`."""
    match scope.get("subprotocols"):
        case ["sayso", token]:
            MutableHeaders(scope=scope)["authorization"] = f"Bearer {token}"
        case _:
            return send

    async def agreeing(message: Message) -> None:
        accepted = message["type"] == "websocket.accept"
        await send({**message, "subprotocol": "sayso"} if accepted else message)

    return agreeing


def _bounded(scope: Scope, receive: Receive) -> Receive:
    is_upload = scope["path"] == UPLOAD_PATH
    room, complete = limits.UPLOAD_BYTES if is_upload else limits.BODY_BYTES, False

    async def bounded() -> Message:
        nonlocal room, complete
        try:
            async with asyncio.timeout(None if complete else limits.REQUEST_SECONDS):
                message = await receive()
        except TimeoutError:
            raise Refusal(408, "the body stopped coming") from None
        room -= len(message.get("body", b""))
        complete = not message.get("more_body")
        if room < 0:
            raise file_too_large() if is_upload else too_large()
        return message

    return bounded


def file_too_large() -> Refusal:
    megabytes = limits.UPLOAD_BYTES // 2**20
    return Refusal(413, f"the limit here is {megabytes} MiB; `sayso import` takes any size")
