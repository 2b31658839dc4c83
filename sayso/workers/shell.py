"""The one shell around every handler: load, decide and append, in a single transaction."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sayso.erasing.record import carry_out
from sayso.handlers import step as handlers
from sayso.handlers.step import Verdict
from sayso.outbox import streams
from sayso.outbox.relay import Relay
from sayso.outbox.streams import Message, message
from sayso.schemas.findings import Findings
from sayso.schemas.intents import Converse, Dispatch, Intent
from sayso.schemas.records import Item
from sayso.schemas.turns import Ready
from sayso.store import database, loading
from sayso.store.appending import Batch
from sayso.store.database import Pool
from sayso.store.jobs import Job
from sayso.workers.second_core import SecondCore
from sayso.workers.shares import FREE_SECONDS, Shares

LARGE_BATCH = 5


class TookTooLong(Exception):
    """Deciding outlasted PostgreSQL's patience. The lost connection would pass for an outage."""


class Committed(NamedTuple):
    outbox_ids: list[int]
    messages: list[Message]
    costs: list[tuple[str, float]]
    """For each step, its operator and the seconds that it took."""


class Shell:
    def __init__(self, pool: Pool, relay: Relay, second_core: SecondCore | None = None) -> None:
        self._pool = pool
        self._relay = relay
        self._second_core = second_core
        self.shares = Shares()

    async def run(
        self, steps: Sequence[Dispatch], found: Mapping[int, Findings], searched: float = 0
    ) -> None:
        """`searched` is the seconds that each step has cost already."""
        done = None
        if self._second_core and len(steps) >= LARGE_BATCH:
            done = await self._second_core.run(transact, steps, found)
        done = done or await transact(self._pool, steps, found)
        self._relay.carry(done.outbox_ids, done.messages)
        for operator, seconds in done.costs:
            self.shares.charge(operator, searched + seconds)

    async def fail(self, step: Dispatch) -> None:
        """Gives the turn a `failed` result, unless it has moved past this step meanwhile."""
        done = await transact(self._pool, [step], {}, failing=True)
        self._relay.carry(done.outbox_ids, done.messages)


async def transact(
    pool: Pool, steps: Sequence[Dispatch], found: Mapping[int, Findings], failing: bool = False
) -> Committed:
    done, deciding = Committed([], [], []), 0.0
    try:
        async with pool.acquire() as db, db.transaction():
            jobs = await loading.claim(db, steps)
            if not jobs:
                return done
            shared = await loading.lock_shared_grants(db, jobs)
            await loading.load_found(db, jobs, found)
            await loading.load_items(db, jobs, failing=failing)
            batch, cpu = Batch(), time.thread_time()
            for job in jobs:
                began = time.monotonic()
                job.share(shared[job.operator])
                if failing:
                    verdict = handlers.fail(job.state, job.now)
                else:
                    verdict = handlers.decide(job.state, job.dispatch.intent.commands, job.now)
                deciding += time.monotonic() - began
                if job.command.verb == "erase":
                    verdict = await carry_out(db, job, verdict)
                shared[job.operator] = _as_written(shared[job.operator], verdict)
                done.messages.extend(_follow_on(job, batch.record(job, verdict)))
                if (spent := time.monotonic() - began) > FREE_SECONDS:
                    # The CPU clock leaves out waits, but is too slow to read for every step.
                    spent = min(spent, time.thread_time() - cpu)
                done.costs.append((job.operator, spent))
            done.outbox_ids.extend(await batch.append(db, done.messages))
    except Exception as error:
        if deciding >= database.IDLE_SECONDS:
            raise TookTooLong from error
        raise
    return done


def dispatch_message(step: Dispatch) -> Message:
    return message(streams.intents(step.intent.commands[0].verb), step)


def first_step(turn: Ready, intent: Intent) -> Message:
    return dispatch_message(Dispatch(engagement_id=turn.engagement_id, seq=turn.seq, intent=intent))


def unclassified(turn: Ready) -> Dispatch:
    """The step under which a turn fails if it never got an intent."""
    command = Converse()
    verbs = (command.verb,)
    intent = Intent(commands=(command,), classified=verbs, routed=verbs, decided_by="none")
    return Dispatch(engagement_id=turn.engagement_id, seq=turn.seq, intent=intent)


def _follow_on(job: Job, recorded: Dispatch | str) -> list[Message]:
    if isinstance(recorded, Dispatch):
        return [dispatch_message(recorded)]
    messages = [Message(streams.RESULTS, recorded)]
    if job.admitted > job.turn.seq:
        waiting = Ready(engagement_id=job.turn.engagement_id, seq=job.turn.seq + 1)
        messages.append(message(streams.READY, waiting))
    return messages


def _as_written(grants: list[Item], verdict: Verdict) -> list[Item]:
    """So that the rest of the batch sees a grant that this job committed or withdrew."""
    written = {write.item.ref[:2]: write.item for write in verdict.writes if write.item.grant}
    return [written.get(grant.ref[:2], grant) for grant in grants]
