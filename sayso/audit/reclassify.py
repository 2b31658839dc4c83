"""What today's local classifier makes of a recorded turn, in the scene as replayed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager

from sayso.schemas.base import Frozen
from sayso.schemas.intents import Intent
from sayso.settings import Settings
from sayso.store.database import Connection
from sayso.store.jobs import Job
from sayso.store.scenes import scene_of, with_tray
from sayso.store.sql import sql


class Rerouted(Frozen):
    operator: str
    engagement: str
    seq: int
    turn_id: str
    text: str
    recorded: Intent
    today: Intent


Reclassifier = Callable[[Connection, list[Job]], Awaitable[None]]
"""Is given the scratch tables and a round's jobs, before their steps are appended."""


@asynccontextmanager
async def reclassifying(
    settings: Settings, report: Callable[[Rerouted], None]
) -> AsyncIterator[Reclassifier]:
    """Never with Claude: an audit sends nobody's words anywhere."""
    # Imported here: they are slow to load, and no other audit needs them.
    from sayso.language.classifier import Classifier
    from sayso.models.embedding import load_embedder

    async def reclassify(scratch: Connection, jobs: list[Job]) -> None:
        classified = {
            job.dispatch.engagement_id: job
            for job in jobs
            if job.dispatch.step == 0 and job.dispatch.intent.decided_by not in ("form", "none")
        }
        if not classified:
            return
        seqs = [job.dispatch.seq for job in classified.values()]
        for row in await scratch.fetch(sql("scenes"), list(classified), seqs):
            job = classified[row["engagement_id"]]
            scene = await with_tray(scratch, row["engagement_id"], scene_of(row))
            today = await classifier.classify(row["text"], scene)
            if today.commands != job.dispatch.intent.commands:
                report(
                    Rerouted(
                        operator=job.operator,
                        engagement=job.engagement,
                        seq=job.dispatch.seq,
                        turn_id=job.turn.turn_id,
                        text=row["text"],
                        recorded=job.dispatch.intent,
                        today=today,
                    )
                )

    offline = settings.model_copy(update={"anthropic_api_key": None})
    embedder = await asyncio.to_thread(load_embedder, offline)
    async with aclosing(Classifier(offline, embedder)) as classifier:
        yield reclassify
