"""The handler worker of one verb, on that verb's own stream."""

import asyncio
import time
from collections.abc import Sequence
from functools import partial

from sayso.handlers.verbs import ENTRIES
from sayso.outbox import streams
from sayso.outbox.streams import Message, Streams
from sayso.schemas.base import Verb
from sayso.schemas.findings import Findings
from sayso.schemas.intents import Dispatch
from sayso.search.search import Search
from sayso.store.database import Pool
from sayso.workers.shell import Shell
from sayso.workers.stage import Handled, Stage

PATIENCE_SECONDS = 0.03
"""A batch goes on without the steps whose searches take longer."""
USUAL_SEARCH_SECONDS = 0.3
"""A search's time includes its waits for others, so only the rest counts against its operator."""
_OPERATORS = "SELECT id, operator FROM engagements WHERE id = ANY($1::bigint[])"

Searches = dict[int, asyncio.Task[Findings]]


class Handle(Stage[Dispatch]):
    def __init__(
        self, verb: Verb, pool: Pool, redis: Streams, shell: Shell, search: Search
    ) -> None:
        super().__init__(streams.intents(verb), Dispatch, pool, redis)
        self._shell = shell
        self._search = search

    async def handle(self, batch: Sequence[Dispatch]) -> Handled[Dispatch]:
        handled: Handled[Dispatch] = Handled()
        rests, steps = await self._rests(batch), []
        for step in batch:
            if seconds := rests.get(step.engagement_id):
                handled.aside.append((partial(self._after_a_rest, seconds), [step]))
            else:
                steps.append(step)
        searches = self._start_searches(steps)
        if searches and len(steps) > 1:
            await asyncio.wait(searches.values(), timeout=PATIENCE_SECONDS)
        if slow := {own: searches.pop(own) for own in list(searches) if not searches[own].done()}:
            late = [step for step in steps if step.engagement_id in slow]
            handled.aside.append((partial(self._after_searching, slow), late))
        if prompt := [step for step in steps if step.engagement_id not in slow]:
            await self._shell.run(prompt, {own: task.result() for own, task in searches.items()})
        return handled

    async def give_up(self, entry: Dispatch) -> list[Message]:
        await self._shell.fail(entry)
        return []

    async def _rests(self, batch: Sequence[Dispatch]) -> dict[int, float]:
        """By engagement, how long a new turn must wait because its operator's last were costly."""
        shares = self._shell.shares
        if not shares.anyone_rests():
            return {}
        rows = await self._pool.fetch(_OPERATORS, [s.engagement_id for s in batch if not s.step])
        return {own: shares.wait_for(operator) for own, operator in rows}

    def _start_searches(self, steps: Sequence[Dispatch]) -> Searches:
        # Search runs a model, so it comes before the transaction. Of an engagement's steps only
        # the latest can still be due.
        in_order = sorted(steps, key=lambda step: (step.seq, step.step))
        commands = {step.engagement_id: step.intent.commands[0] for step in in_order}
        return {
            own: asyncio.create_task(self._search.find(own, quest))
            for own, command in commands.items()
            if (quest := ENTRIES[command.verb].seeks(command))
        }

    async def _after_a_rest(self, seconds: float, steps: Sequence[Dispatch]) -> Handled[Dispatch]:
        await asyncio.sleep(seconds)
        return await self._after_searching({}, steps)

    async def _after_searching(
        self, under_way: Searches, steps: Sequence[Dispatch]
    ) -> Handled[Dispatch]:
        searches = under_way.copy() or self._start_searches(steps)
        under_way.clear()  # another attempt searches again
        began = time.monotonic()
        found = dict(zip(searches, await asyncio.gather(*searches.values()), strict=True))
        spent = max(0, time.monotonic() - began - USUAL_SEARCH_SECONDS) / len(steps)
        await self._shell.run(steps, found, spent)
        return Handled()
