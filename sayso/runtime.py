"""The one place where the parts are wired together.

What only some roles need is imported where they start, so that a restarted worker is soon back.
"""

import asyncio
import os
import socket
from collections.abc import AsyncIterator, Collection, Coroutine, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from sayso.bridge.feed import Feed
from sayso.bridge.intake import Intake
from sayso.bridge.server import own_url, serving
from sayso.erasing import compacting
from sayso.operating.probes import Probes
from sayso.outbox.relay import Relay
from sayso.outbox.streams import Streams
from sayso.schemas.base import VERBS, Verb
from sayso.servers.servers import ServerUrls
from sayso.settings import Settings
from sayso.store.database import BY_KEY, SERVING, Pool, is_pooled, open_pool
from sayso.store.migrate import migrate, shipped, watch
from sayso.tasks import cancel
from sayso.workers.admit import Admit
from sayso.workers.reply import Answer
from sayso.workers.second_core import SecondCore
from sayso.workers.shell import Shell
from sayso.workers.stage import Stage
from sayso.workers.sweeper import Sweeper

if TYPE_CHECKING:
    from sayso.models.embedding import Embedder
    from sayso.models.files import Arriving
    from sayso.search.search import Search

WORKER_ROLES = ("admit", "classifier", "handler", "relay", "reply", "sweeper", "indexer")
_WRITE_THE_OUTBOX = {"admit", "classifier", "handler", "sweeper"}


@dataclass
class Models:
    """Each is loaded once, by the first role that needs it. Loading blocks."""

    settings: Settings
    pool: Pool

    @cached_property
    def embedder(self) -> "Arriving[Embedder]":
        from sayso.models.embedding import start_embedder

        return start_embedder(self.settings)

    @cached_property
    def search(self) -> "Search":
        from sayso.models.reranking import start_reranker
        from sayso.search.search import Search

        return Search(self.pool, self.embedder, start_reranker(self.settings))


@dataclass(slots=True)
class Process:
    """The roles that one process runs."""

    settings: Settings
    pool: Pool
    streams: Streams
    stack: AsyncExitStack
    models: Models
    tasks: list[asyncio.Task[None]] = field(default_factory=list)
    consuming: list[asyncio.Event] = field(default_factory=list)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self.tasks.append(task)
        self.stack.push_async_callback(cancel, task)

    async def until(self, signal: asyncio.Event) -> None:
        """Waits for the signal. A role never ends by itself, so one that does is raised."""
        waiting = asyncio.create_task(signal.wait())
        done, _ = await asyncio.wait([waiting, *self.tasks], return_when=asyncio.FIRST_COMPLETED)
        await cancel(waiting)
        for task in done:
            task.result()

    @asynccontextmanager
    async def serve(self, listener: socket.socket, *, bridge: bool) -> AsyncIterator[None]:
        """Serves the bridge, or without it only /healthz and /metrics."""
        probes = Probes(self.pool, self.streams, self.consuming)
        if not bridge:
            async with serving(probes.app(), listener):
                yield
            return
        from sayso.bridge.app import bridge_app, mcp_endpoint
        from sayso.bridge.context import Parts
        from sayso.bridge.health import health_router
        from sayso.bridge.rate import RateLimit

        health = health_router(probes, self.settings.stream_prefix)
        intake = Intake(self.streams, self.settings.stuck_seconds)
        feed = Feed(self.pool, self.streams, intake)
        self.consuming.append(feed.reading)
        for work in (intake.run(), feed.read(), feed.poll()):
            self.spawn(work)
        await self.until(feed.reading)
        rate = RateLimit(self.settings.turns_per_minute)
        search = await asyncio.to_thread(lambda: self.models.search)
        parts = Parts(self.settings, self.pool, intake, feed, rate, search)
        mcp = mcp_endpoint(parts, own_url(listener))
        async with mcp.run(), serving(bridge_app(parts, health, mcp), listener):
            yield


@asynccontextmanager
async def running(
    settings: Settings,
    urls: ServerUrls,
    *,
    roles: Collection[str] = WORKER_ROLES,
    verbs: Sequence[Verb] = VERBS,
) -> AsyncIterator[Process]:
    async with AsyncExitStack() as stack:
        streams = Streams(urls.redis, settings.stream_prefix)
        stack.push_async_callback(streams.aclose)
        await streams.check_server()
        await migrate(urls.database)
        await streams.drop_older_entries(max(shipped()))
        pool = await stack.enter_async_context(open_pool(urls.database, SERVING))
        process = Process(settings, pool, streams, stack, Models(settings, pool))
        process.spawn(watch(pool))
        process.spawn(Probes(pool, streams, process.consuming).watch())
        if roles:
            await _start_workers(process, urls, roles, verbs)
        yield process


async def _start_workers(
    process: Process, urls: ServerUrls, roles: Collection[str], verbs: Sequence[Verb]
) -> None:
    settings, streams, stack = process.settings, process.streams, process.stack
    if "classifier" in roles or "indexer" in roles:
        embedder = await asyncio.to_thread(lambda: process.models.embedder)
    pool = process.pool
    if not is_pooled(urls.database):  # a pooler keeps no plans, and has few connections to give
        pool = await stack.enter_async_context(open_pool(urls.database, SERVING | BY_KEY))
    relay = Relay(pool, streams)
    second_core = None
    # A process of one role leaves the other cores to its replicas.
    if set(roles) == set(WORKER_ROLES) and (os.cpu_count() or 1) > 1:
        second_core = stack.enter_context(closing(SecondCore(urls.database)))
    shell = Shell(pool, relay, second_core)

    stages: list[Stage[Any]] = []
    classify = None
    if "classifier" in roles:
        from sayso.language.classifier import Classifier
        from sayso.workers.classifier import Classify

        stages.append(classify := Classify(pool, streams, Classifier(settings, embedder), shell))
    if "admit" in roles:
        stages.append(Admit(pool, streams, relay, classify))
    if "handler" in roles:
        from sayso.workers.handler import Handle

        search = await asyncio.to_thread(lambda: process.models.search)
        stages += [Handle(verb, pool, streams, shell, search) for verb in verbs]
    if "reply" in roles:
        stages.append(Answer(pool, streams))
    for stage in stages:
        stack.push_async_callback(stage.aclose)
    if "relay" in roles or _WRITE_THE_OUTBOX.intersection(roles):
        process.spawn(relay.run())
    if "sweeper" in roles:
        process.spawn(Sweeper(settings, pool, streams, shell).run())
        process.spawn(compacting.run(process.pool, urls.database, settings))
    if "indexer" in roles:
        from sayso.search.indexer import run_indexer

        process.spawn(run_indexer(process.pool, embedder))
    if stages:
        from sayso.workers.consumers import Consumers

        consumers = Consumers(stages, streams, settings.stuck_seconds)
        process.consuming.append(consumers.consuming)
        process.spawn(consumers.run())
        await process.until(consumers.consuming)
