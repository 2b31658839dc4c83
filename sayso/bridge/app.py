"""The bridge's routes, put together."""

from importlib.metadata import version
from typing import Literal

from fastapi import APIRouter, FastAPI
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Route

from sayso.assistants.http import McpEndpoint
from sayso.bridge import (
    assertions,
    browse,
    callers,
    capture,
    erasing,
    errors,
    files,
    finding,
    history,
    lock,
    members,
    overview,
    pages,
    review,
    signin,
    sockets,
    turns,
)
from sayso.bridge.context import Parts
from sayso.bridge.guard import Guard
from sayso.schemas.replies import Error
from sayso.store import tokens


def health_app(health: APIRouter) -> FastAPI:
    # No interactive documentation: its scripts come from a CDN. /openapi.json is served.
    app = FastAPI(title="Sayso", version=version("sayso"), docs_url=None, redoc_url=None)
    errors.install(app)
    app.include_router(health)
    return app


def bridge_app(parts: Parts, health: APIRouter, mcp: McpEndpoint) -> FastAPI:
    app = health_app(health)
    app.state.parts = parts
    if origins := parts.settings.embed_origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["*"], allow_headers=["*"]
        )
    app.add_middleware(Guard, settings=parts.settings)
    app.router.routes.append(Route("/mcp", mcp))
    for module in (
        turns,
        sockets,
        assertions,
        finding,
        callers,
        capture,
        overview,
        members,
        review,
        history,
        browse,
        files,
        erasing,
        signin,
        lock,
        pages,
    ):
        app.include_router(module.router, responses={"4XX": {"model": Error}})
    return app


def mcp_endpoint(parts: Parts, own_url: str) -> McpEndpoint:
    async def actor_kind(token: str) -> Literal["human", "agent"] | None:
        identity = await tokens.identify(parts.pool, token)
        if identity is None:
            return None
        return "agent" if identity.agent else "human"

    return McpEndpoint(own_url, actor_kind, parts.settings.public_url)
