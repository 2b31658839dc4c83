"""MCP over streamable HTTP, for the bridge to mount.

It keeps no sessions, so any bridge can answer any request. Its tools call the bridge back with the
caller's own token, and so can do nothing that the token could not do by itself.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from sayso.assistants import PATIENCE
from sayso.schemas.replies import Error

if TYPE_CHECKING:
    from sayso.client import Client

Identify = Callable[[str], Awaitable[Literal["human", "agent"] | None]]

MAKE_A_TOKEN = "make one with `sayso token create OPERATOR --agent NAME`"


class McpEndpoint:
    """An ASGI app. Whoever mounts it checks Host and Origin, and keeps `run()` open meanwhile."""

    def __init__(self, base_url: str, identify: Identify, page_url: str | None = None) -> None:
        self._page_url = page_url
        self._base_url = base_url
        self._identify = identify
        self._wanted = asyncio.Event()
        self._started = asyncio.Event()
        self._sdk: ASGIApp | None = None

    @asynccontextmanager
    async def run(self) -> AsyncIterator[None]:
        host = asyncio.create_task(self._host_sdk())
        try:
            yield
        finally:
            host.cancel()
            with suppress(asyncio.CancelledError):
                await host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = await self._app_for(_bearer_token(Request(scope)))
        await app(scope, receive, send)

    async def _app_for(self, token: str) -> ASGIApp:
        actor = await self._identify(token) if token else None
        if actor is None:
            response = _error(401, f"MCP needs an agent's bearer token: {MAKE_A_TOKEN}")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        if actor == "human":
            return _error(
                403, f"this token is a person's, and MCP takes an agent's: {MAKE_A_TOKEN}"
            )
        self._wanted.set()
        await self._started.wait()
        return self._sdk or _error(503, "MCP is not running on this bridge")

    async def _host_sdk(self) -> None:
        """The SDK's task group has to be entered and left by one task: this one."""
        try:
            # The SDK is slow to import, so that waits for a caller and stays off the event loop.
            await self._wanted.wait()
            await asyncio.to_thread(import_module, "sayso.assistants.server")
            from sayso.assistants.server import stateless_sessions

            sessions = stateless_sessions(self._client_for, self._page_url)
            async with sessions.run():
                self._sdk = sessions.handle_request
                self._started.set()
                await asyncio.Future()
        finally:
            self._sdk = None
            self._started.set()

    async def _client_for(self, request: Request) -> "Client":
        from sayso.client import Client

        token, engagement = _bearer_token(request), request.query_params.get("engagement")
        if engagement is None:
            async with Client(self._base_url, token, patience=PATIENCE) as client:
                engagement = (await client.request("GET", "/v1/me"))["only"] or "main"
        # This machine's zone says nothing of the caller's.
        return Client(
            self._base_url, token, engagement=engagement, patience=PATIENCE, time_zone=None
        )


def _bearer_token(request: Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _error(status: int, message: str) -> Response:
    return JSONResponse(Error(status=status, message=message).model_dump(), status)
