"""The bridge's routes for whoever runs it. They need no token, and hold no one's words."""

from functools import cache
from typing import Any

from fastapi import APIRouter

from sayso.operating import asyncapi
from sayso.operating.probes import Probes


def health_router(probes: Probes, stream_prefix: str) -> APIRouter:
    router = APIRouter(tags=["operating"])
    router.add_api_route("/healthz", probes.healthz)
    router.add_api_route("/metrics", probes.metrics)
    document = cache(asyncapi.document)

    @router.get("/asyncapi.json")
    async def asyncapi_document() -> dict[str, Any]:
        """The websocket's frames and the streams' entries."""
        return document(stream_prefix)

    return router
