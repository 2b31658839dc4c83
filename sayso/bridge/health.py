"""/healthz and /metrics. Any process can serve these, with or without the bridge."""

import asyncio
from collections.abc import Sequence

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from sayso.outbox.streams import Streams
from sayso.store.database import Pool

PROBE_SECONDS = 2


def health_router(pool: Pool, redis: Streams, consuming: Sequence[asyncio.Event]) -> APIRouter:
    router = APIRouter(tags=["operating"])

    @router.get("/healthz")
    async def healthz() -> Response:
        """200 only while both servers answer and this process's workers are consuming."""
        probes = pool.execute("SELECT"), redis.redis.ping()
        answers = await asyncio.gather(
            *(asyncio.wait_for(probe, PROBE_SECONDS) for probe in probes), return_exceptions=True
        )
        postgresql, redis_ = (not isinstance(answer, BaseException) for answer in answers)
        checks = {
            "postgresql": postgresql,
            "redis": redis_,
            "workers": all(flag.is_set() for flag in consuming),
        }
        return JSONResponse(checks, 200 if all(checks.values()) else 503)

    @router.get("/metrics")
    async def metrics() -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    return router
