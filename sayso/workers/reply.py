"""The reply worker: words each committed result, stores the reply, and publishes it."""

import asyncio
import logging
import zlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from sayso import metrics
from sayso.erasing.entries import Scrub
from sayso.outbox import streams
from sayso.outbox.streams import Message, Streams, message
from sayso.replies.frame import word
from sayso.schemas.replies import Delivery, Reply
from sayso.schemas.results import Result
from sayso.store import replies
from sayso.store.database import Pool
from sayso.store.replies import Worded
from sayso.store.results import Decided
from sayso.tasks import cancel
from sayso.workers.stage import Handled, Stage, patiently

log = logging.getLogger(__name__)

PLAIN = 0
"""In place of `wording()`, for a reply that could not be worded."""


class Answer(Stage[Decided]):
    def __init__(self, pool: Pool, redis: Streams) -> None:
        super().__init__(streams.RESULTS, Decided, pool, redis)
        self._erasing: dict[str, asyncio.Task[None]] = {}
        self._watching: set[asyncio.Task[None]] = set()

    async def handle(self, batch: Sequence[Decided]) -> Handled[Decided]:
        ready = []
        for result in batch:
            if not any(event.type == "erased" for event in result.events):
                ready.append(result)
            elif result.link not in self._erasing:
                # The batch does not wait. If this process dies meanwhile, the turn still has no
                # reply, so the sweeper sends its result again.
                self._erasing[result.link] = asyncio.create_task(self._finish_erasing(result))
        return Handled(await self._reply(ready) if ready else [])

    def ongoing(self, entry: Decided) -> asyncio.Task[None] | None:
        return self._erasing.get(entry.link)

    async def aclose(self) -> None:
        await cancel(*self._erasing.values(), *self._watching)

    async def _finish_erasing(self, result: Decided) -> None:
        """The step erased the words in PostgreSQL. "Erased" must be true of Redis too."""
        try:
            scrub = await patiently(lambda: Scrub.begin(self._pool, self._streams, result))
            messages = await patiently(lambda: self._reply([result]))
            await patiently(lambda: self._streams.publish(messages))
            self._watching.add(watch := asyncio.create_task(patiently(scrub.keep_watch)))
            watch.add_done_callback(self._watching.discard)
        except Exception:
            log.exception("left for the sweeper", extra={"turn_id": result.turn_id})
        finally:
            del self._erasing[result.link]

    async def _reply(self, batch: Sequence[Decided]) -> list[Message]:
        messages = []
        for result, reply in await replies.store(self._pool, list(map(_worded, batch))):
            delivery = Delivery(operator=result.operator, engagement=result.engagement, reply=reply)
            messages.append(message(streams.REPLIES, delivery))
            _note(result)
        return messages


@cache
def wording() -> int:
    """A checksum of the wording's code. Replay words a reply again only if it has this one."""
    modules = sorted(files("sayso.replies").iterdir(), key=lambda path: path.name)
    return zlib.crc32(b"".join(p.read_bytes() for p in modules if p.name.endswith(".py")))


def plain(result: Result) -> Reply:
    """True of any result, and made without the wording."""
    shared = ("turn_id", "seq", "classified_intent", "intent", "outcome", "held_total", "question")
    return Reply(
        **{name: getattr(result, name) for name in shared},
        companion_message=(
            f"This turn's outcome is “{result.outcome}”, but a fault on my side keeps me from"
            " saying more. What it did stands, so do not say it again: look at your notes."
        ),
    )


def _worded(result: Decided) -> Worded:
    try:
        return Worded(result, word(result), wording())
    except Exception:
        # Every later reply of the engagement waits for this one.
        log.exception("cannot word a reply", extra={"turn_id": result.turn_id})
        return Worded(result, plain(result), PLAIN)


def _note(result: Result) -> None:
    metrics.OUTCOMES.labels(result.outcome).inc()
    level = logging.WARNING if result.outcome == "failed" else logging.DEBUG
    if log.isEnabledFor(level):
        fields = {"turn_id", "engagement_id", "seq", "intent", "outcome"}
        log.log(level, "replied", extra=result.model_dump(include=fields))
