"""/healthz and /metrics. Plain Starlette, so that a worker starts without loading FastAPI."""

import asyncio
import logging
from collections.abc import Awaitable, Iterator, Sequence
from dataclasses import dataclass

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.metrics_core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from sayso.logs import describe
from sayso.operating import backlog
from sayso.operating.backlog import PROBE_SECONDS, RecordBacklog, StreamBacklog, or_none, within
from sayso.outbox.streams import Streams
from sayso.store.database import Pool, try_writing

log = logging.getLogger(__name__)

WATCH_SECONDS = 5

_RECORD_GAUGES = {
    "open_turns": ("sayso_open_turns", "Turns admitted and not yet answered"),
    "oldest_open_seconds": ("sayso_oldest_open_turn_seconds", "Age of the oldest open turn"),
    "outbox": ("sayso_outbox_depth", "Messages committed and not yet on a stream"),
    "dead_letters": ("sayso_dead_letters_kept", "Dead letters in the database"),
}
_STREAM_GAUGES = {
    "lag": ("sayso_stream_lag", "Entries that no worker has read"),
    "pending": ("sayso_stream_pending", "Entries read and not yet acknowledged"),
    "workers": ("sayso_stream_workers", "Workers that have read the stream lately"),
}


class Probes:
    def __init__(self, pool: Pool, redis: Streams, consuming: Sequence[asyncio.Event]) -> None:
        self._pool = pool
        self._streams = redis
        self._consuming = consuming

    def app(self) -> Starlette:
        return Starlette(routes=[Route("/healthz", self.healthz), Route("/metrics", self.metrics)])

    async def healthz(self, request: Request) -> Response:
        """200 only while both servers take writes, this process's workers are consuming, and
        accepted turns are moving."""
        postgresql, redis, stall = await asyncio.gather(
            _fault(try_writing(self._pool)), _fault(self._streams.offer([])), self._stall()
        )
        consuming = all(flag.is_set() for flag in self._consuming)
        faults = {
            "postgresql": postgresql,
            "redis": redis,
            "workers": None if consuming else "waiting",
            "turns": stall,
        }
        checks = {part: fault is None for part, fault in faults.items()}
        if why := {part: fault for part, fault in faults.items() if fault}:
            return JSONResponse(checks | {"why": why}, 503)
        return JSONResponse(checks)

    async def watch(self) -> None:
        """Logs a stall, whether or not anyone asks for /healthz."""
        before = None
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if (why := await self._stall()) and why != before:
                log.warning("turns are not moving", extra={"why": why})
            before = why

    async def _stall(self) -> str | None:
        return await or_none(backlog.stall(self._pool, self._streams), 2 * PROBE_SECONDS)

    async def metrics(self, request: Request) -> Response:
        """This process's counters, and the whole system's backlog, for Prometheus."""
        record, streams = await asyncio.gather(
            or_none(backlog.of_record(self._pool)), or_none(backlog.of_streams(self._streams))
        )
        text = generate_latest() + generate_latest(_Gauges(record, streams))
        return Response(text, media_type=CONTENT_TYPE_LATEST)


async def _fault(probe: Awaitable[None]) -> str | None:
    try:
        await within(PROBE_SECONDS, probe)
    except Exception as error:
        return describe(error)
    return None


@dataclass
class _Gauges(Collector):
    """One scrape's. Those of a server that is away are left out, not shown as zero."""

    record: RecordBacklog | None
    streams: list[StreamBacklog] | None

    def collect(self) -> Iterator[Metric]:
        up = GaugeMetricFamily("sayso_server_up", "1 if the server answered", labels=["server"])
        up.add_metric(["postgresql"], self.record is not None)
        up.add_metric(["redis"], self.streams is not None)
        yield up
        if self.record:
            for field, (name, meaning) in _RECORD_GAUGES.items():
                yield GaugeMetricFamily(name, meaning, getattr(self.record, field))
        if self.streams:
            for field, (name, meaning) in _STREAM_GAUGES.items():
                gauge = GaugeMetricFamily(name, meaning, labels=["stream"])
                for stream in self.streams:
                    gauge.add_metric([stream.stream], getattr(stream, field))
                yield gauge
