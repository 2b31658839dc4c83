"""The reply worker: words each committed result, stores the reply, and publishes it."""

import logging
from collections.abc import Sequence

from sayso import metrics
from sayso.outbox import streams
from sayso.outbox.streams import Streams, message
from sayso.schemas.replies import Delivery
from sayso.schemas.results import Result
from sayso.store import replies
from sayso.store.database import Pool
from sayso.workers.stage import Handled, Stage
from sayso.workers.wording.frame import word

log = logging.getLogger(__name__)


class Answer(Stage[Result]):
    def __init__(self, pool: Pool, redis: Streams) -> None:
        super().__init__(streams.RESULTS, Result, pool, redis)

    async def handle(self, batch: Sequence[Result]) -> Handled[Result]:
        worded = [(result, word(result)) for result in batch]
        messages = []
        for result, reply in await replies.store(self._pool, worded):
            delivery = Delivery(operator=result.operator, engagement=result.engagement, reply=reply)
            messages.append(message(streams.REPLIES, delivery))
            _note(result)
        return Handled(messages)


def _note(result: Result) -> None:
    metrics.OUTCOMES.labels(result.outcome).inc()
    level = logging.WARNING if result.outcome == "failed" else logging.DEBUG
    if log.isEnabledFor(level):
        fields = {"turn_id", "engagement_id", "seq", "intent", "outcome"}
        log.log(level, "replied", extra=result.model_dump(include=fields))
