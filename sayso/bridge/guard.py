"""Stands before every route: keeps other sites' pages out, and bounds what is read."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sayso.bridge.context import Refusal
from sayso.bridge.errors import response
from sayso.bridge.submitting import too_large
from sayso.schemas import limits
from sayso.settings import Settings

_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        public = urlsplit(settings.public_url or "")
        self._public_origin = f"{public.scheme}://{public.netloc}".lower()
        self._hosts = {*_LOOPBACK, settings.host, public.hostname} - {None}
        # A server that is open to a network under no stated name cannot know its names. One on
        # loopback can, and that is the one that DNS rebinding aims at.
        self._any_host = settings.host not in _LOOPBACK and not settings.public_url

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refusal := self._objection(scope):
            await response(refusal.error)(scope, receive, send)
        else:
            await self._app(scope, _bounded(receive) if scope["type"] == "http" else receive, send)

    def _objection(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin", "").lower()
        name = host.partition("]")[0][1:] if host.startswith("[") else host.partition(":")[0]
        if name not in self._hosts and not self._any_host:
            return Refusal(403, "unknown Host; set SAYSO_PUBLIC_URL to the address that you use")
        writes = scope.get("method") not in ("GET", "HEAD")
        own = origin == self._public_origin or origin.partition("://")[2] == host
        if writes and origin and not own:
            return Refusal(403, "the request's Origin is another site")
        return None


def _bounded(receive: Receive) -> Receive:
    size = 0

    async def bounded() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limits.BODY_BYTES:
            raise too_large()
        return message

    return bounded
