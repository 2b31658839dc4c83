"""The one shell around every handler: load, decide and append, in a single transaction."""

import time
from collections.abc import Mapping, Sequence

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
from sayso.workers.shares import FREE_SECONDS, Shares


class TookTooLong(Exception):
    """Deciding outlasted PostgreSQL's patience. The lost connection would pass for an outage."""


class Shell:
    def __init__(self, pool: Pool, relay: Relay) -> None:
        self._pool = pool
        self._relay = relay
        self.shares = Shares()

    async def run(
        self, steps: Sequence[Dispatch], found: Mapping[int, Findings], searched: float = 0
    ) -> None:
        """`searched` is the seconds that each step has cost already."""
        await self._transact(steps, found, searched, failing=False)

    async def fail(self, step: Dispatch) -> None:
        """Gives the turn a `failed` result, unless it has moved past this step meanwhile."""
        await self._transact([step], {}, 0, failing=True)

    async def _transact(
        self,
        steps: Sequence[Dispatch],
        found: Mapping[int, Findings],
        searched: float,
        *,
        failing: bool,
    ) -> None:
        messages: list[Message] = []
        deciding = 0.0
        try:
            async with self._pool.acquire() as db, db.transaction():
                jobs = await loading.claim(db, steps)
                if not jobs:
                    return
                shared = await loading.lock_shared_grants(db, jobs)
                await loading.load_found(db, jobs, found)
                await loading.load_items(db, jobs)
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
                    messages += _follow_on(job, batch.record(job, verdict))
                    if (spent := time.monotonic() - began) > FREE_SECONDS:
                        # The CPU clock leaves out waits, but is too slow to read for every step.
                        spent = min(spent, time.thread_time() - cpu)
                    self.shares.charge(job.operator, searched + spent)
                enqueued = await batch.append(db, messages)
        except Exception as error:
            if deciding >= database.IDLE_SECONDS:
                raise TookTooLong from error
            raise
        self._relay.carry(enqueued, messages)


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
