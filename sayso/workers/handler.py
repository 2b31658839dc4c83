"""The handler worker of one verb, on that verb's own stream."""

import asyncio
import logging
import time
from collections.abc import Sequence

from sayso.handlers.verbs import ENTRIES
from sayso.outbox import streams
from sayso.outbox.streams import Message, Streams
from sayso.schemas.base import Verb
from sayso.schemas.findings import Findings
from sayso.schemas.intents import Dispatch
from sayso.search.search import Search
from sayso.store.database import Pool
from sayso.tasks import cancel
from sayso.workers.shell import Shell
from sayso.workers.stage import Handled, Stage

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 0.03
"""A batch goes on without the steps whose searches take longer."""
USUAL_SEARCH_SECONDS = 0.3
"""A search's time includes its waits for others, so only the rest counts against its operator."""

Searches = dict[int, asyncio.Task[Findings]]


class Handle(Stage[Dispatch]):
    def __init__(
        self, verb: Verb, pool: Pool, redis: Streams, shell: Shell, search: Search
    ) -> None:
        super().__init__(streams.intents(verb), Dispatch, pool, redis)
        self._shell = shell
        self._search = search
        self._late: dict[tuple[int, int, int], asyncio.Task[None]] = {}

    async def handle(self, batch: Sequence[Dispatch]) -> Handled[Dispatch]:
        steps = sorted((step for step in batch if not self.ongoing(step)), key=_place)
        searches = self._start_searches(steps)
        if searches:
            await asyncio.wait(searches.values(), timeout=PATIENCE_SECONDS)
        if slow := {own: searches.pop(own) for own in list(searches) if not searches[own].done()}:
            late = [step for step in steps if step.engagement_id in slow]
            finishing = asyncio.create_task(self._finish(late, slow))
            self._late |= dict.fromkeys(map(_place, late), finishing)
        if prompt := [step for step in steps if step.engagement_id not in slow]:
            await self._shell.run(prompt, await _found(searches))
        return Handled()

    def ongoing(self, entry: Dispatch) -> asyncio.Task[None] | None:
        return self._late.get(_place(entry))

    async def give_up(self, entry: Dispatch) -> list[Message]:
        await self._shell.fail(entry)
        return []

    async def aclose(self) -> None:
        await cancel(*self._late.values())

    def _start_searches(self, steps: Sequence[Dispatch]) -> Searches:
        # Search runs a model, so it comes before the transaction. Of an engagement's steps only
        # the latest can still be due.
        commands = {step.engagement_id: step.intent.commands[0] for step in steps}
        return {
            own: asyncio.create_task(self._search.find(own, quest))
            for own, command in commands.items()
            if (quest := ENTRIES[command.verb].seeks(command))
        }

    async def _finish(self, steps: Sequence[Dispatch], under_way: Searches) -> None:
        async def run(some: Sequence[Dispatch]) -> Handled[Dispatch]:
            nonlocal under_way
            searches, under_way = under_way or self._start_searches(some), {}
            began = time.monotonic()
            found = await _found(searches)
            spent = max(0, time.monotonic() - began - USUAL_SEARCH_SECONDS) / len(some)
            await self._shell.run(some, found, spent)
            return Handled()

        try:
            await self.run_or_split(run, steps)
        except Exception:
            log.exception("left for the sweeper", extra={"stream": self.stream})
        finally:
            for step in steps:
                self._late.pop(_place(step), None)


def _place(step: Dispatch) -> tuple[int, int, int]:
    return step.engagement_id, step.seq, step.step


async def _found(searches: Searches) -> dict[int, Findings]:
    return dict(zip(searches, await asyncio.gather(*searches.values()), strict=True))
