"""The classifier worker: from a released turn to the first step of its intent."""

from collections.abc import Sequence
from functools import partial

from asyncpg import Record

from sayso.language.classifier import Classifier
from sayso.language.forms import read_form
from sayso.outbox import streams
from sayso.outbox.streams import Message, Streams
from sayso.schemas.turns import Ready
from sayso.store.database import Pool
from sayso.store.scenes import scene_of, with_tray
from sayso.store.sql import sql
from sayso.workers.shell import Shell, first_step, unclassified
from sayso.workers.stage import Handled, Stage


class Classify(Stage[Ready]):
    def __init__(self, pool: Pool, redis: Streams, classifier: Classifier, shell: Shell) -> None:
        super().__init__(streams.READY, Ready, pool, redis)
        self._classifier = classifier
        self._shell = shell

    async def handle(self, batch: Sequence[Ready]) -> Handled[Ready]:
        turns = {(ready.engagement_id, ready.seq): ready for ready in batch}
        handled: Handled[Ready] = Handled()
        for row in await self._pool.fetch(sql("scenes"), *zip(*turns, strict=True)):
            turn, text = turns[row["engagement_id"], row["seq"]], row["text"]
            if intent := read_form(row["form"], text) or self._classifier.settle(
                text, scene_of(row)
            ):
                handled.messages.append(first_step(turn, intent))
            else:
                handled.aside.append((partial(self._ask_a_model, row), [turn]))
        return handled

    async def give_up(self, entry: Ready) -> list[Message]:
        await self._shell.fail(unclassified(entry))
        return []

    async def aclose(self) -> None:
        await super().aclose()
        await self._classifier.aclose()

    async def _ask_a_model(self, row: Record, turns: Sequence[Ready]) -> Handled[Ready]:
        scene = await with_tray(self._pool, row["engagement_id"], scene_of(row))
        return Handled([first_step(turns[0], await self._classifier.classify(row["text"], scene))])
