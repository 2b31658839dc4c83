"""The reply worker: words each committed result, stores the reply, and publishes it."""

import logging
from collections.abc import Sequence

from sayso import metrics
from sayso.erasing.entries import Scrub
from sayso.outbox import streams
from sayso.outbox.outages import patiently
from sayso.outbox.streams import Message, Streams, message
from sayso.replies.frame import WORDING, word
from sayso.schemas.replies import Delivery, Reply
from sayso.schemas.results import Result
from sayso.store import replies
from sayso.store.database import Pool
from sayso.store.replies import Worded
from sayso.store.results import Decided
from sayso.workers.stage import Handled, Stage

log = logging.getLogger(__name__)

PLAIN = 0
"""In place of WORDING, for a reply that could not be worded."""


class Answer(Stage[Decided]):
    def __init__(self, pool: Pool, redis: Streams) -> None:
        super().__init__(streams.RESULTS, Decided, pool, redis)

    async def handle(self, batch: Sequence[Decided]) -> Handled[Decided]:
        handled: Handled[Decided] = Handled()
        ready = []
        for result in batch:
            if any(event.type == "erased" for event in result.events):
                handled.aside.append((self._finish_erasing, [result]))
            else:
                ready.append(result)
        handled.messages = await self._reply(ready) if ready else []
        return handled

    async def _finish_erasing(self, results: Sequence[Decided]) -> Handled[Decided]:
        """The step erased the words in PostgreSQL. "Erased" must be true of Redis too."""
        scrub = await Scrub.begin(self._pool, self._streams, results[0])
        self.spawn(patiently(scrub.keep_watch))
        return Handled(await self._reply(results))

    async def _reply(self, batch: Sequence[Decided]) -> list[Message]:
        messages = []
        for result, reply in await replies.store(self._pool, list(map(_worded, batch))):
            delivery = Delivery(operator=result.operator, engagement=result.engagement, reply=reply)
            messages.append(message(streams.REPLIES, delivery))
            _note(result)
        return messages


def plain(result: Result) -> Reply:
    """True of any result, and made without the wording."""
    shared = ("turn_id", "seq", "classified_intent", "intent", "outcome", "held_total", "question")
    return Reply(
        member=result.member,
        **{name: getattr(result, name) for name in shared},
        companion_message=(
            f"This turn's outcome is “{result.outcome}”, but a fault on my side keeps me from"
            " saying more. What it did stands, so do not say it again: look at your notes."
        ),
    )


def _worded(result: Decided) -> Worded:
    try:
        return Worded(result, word(result), WORDING)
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
