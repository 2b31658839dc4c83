"""Admission: drops duplicates, gives each turn its `seq`, and releases it if none is in flight."""

import asyncio
import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from asyncpg import Record

from sayso.erasing.entries import drop_resent
from sayso.language.forms import read_form
from sayso.outbox import streams
from sayso.outbox.relay import Relay
from sayso.outbox.streams import Message, Streams, message
from sayso.schemas.members import actor_name, client_key
from sayso.schemas.turns import Ready, Receipt, Receipts, Status, Submission
from sayso.store import chain
from sayso.store.database import Connection, Pool
from sayso.store.rows import TurnRow
from sayso.store.sql import sql
from sayso.workers.shell import first_step
from sayso.workers.stage import REMEMBERED, Handled, Stage

log = logging.getLogger(__name__)

EARLY_PAUSES = (0.005, 0.01, 0.02, 0.05)
"""A turn can come before the one that it must follow, which another worker is admitting."""
QUICK_RETURNS = 5
"""Such a turn then goes to the back of the stream this often, before it waits for the sweeper."""


@dataclass(slots=True, eq=False)
class _Queue:
    """One engagement, as this batch leaves it."""

    id: int
    admitted: int = 0
    applied: int = 0
    new: dict[str, TurnRow] = field(default_factory=dict)


@dataclass(slots=True)
class _Admitted:
    receipts: list[Receipt] = field(default_factory=list)
    early: list[Submission] = field(default_factory=list)
    released: dict[Ready, Submission] = field(default_factory=dict)
    enqueued: list[int] = field(default_factory=list)
    erased: list[tuple[str, str]] = field(default_factory=list)

    def answer(self, turn: Submission, status: Status, seq: int) -> None:
        if turn.ticket:
            self.receipts.append(Receipt(ticket=turn.ticket, status=status, seq=seq))


class Admit(Stage[Submission]):
    def __init__(
        self, pool: Pool, redis: Streams, relay: Relay, classify: Stage[Ready] | None
    ) -> None:
        super().__init__(streams.TURNS, Submission, pool, redis)
        self._relay = relay
        self._classify = classify
        self._returns: Counter[int] = Counter()

    async def handle(self, batch: Sequence[Submission]) -> Handled[Submission]:
        receipts: list[Receipt] = []
        for pause in (*EARLY_PAUSES, None):
            async with self._pool.acquire() as db, db.transaction():
                admitted = await _admit(db, batch)
            self._relay.carry(admitted.enqueued, await self._first_steps(admitted.released))
            if admitted.erased:
                await drop_resent(self._streams, admitted.erased)
            receipts += admitted.receipts
            batch = admitted.early
            if not batch or pause is None:
                break
            await asyncio.sleep(pause)
        handled: Handled[Submission] = Handled(_receipts(receipts))
        if len(self._returns) > REMEMBERED:
            self._returns.clear()
        for turn in batch:
            again = message(self.stream, turn)
            self._returns[hash(again)] += 1
            if self._returns[hash(again)] <= QUICK_RETURNS:
                handled.messages.append(again)
            else:
                handled.left.append(turn)
        return handled

    async def _first_steps(self, released: dict[Ready, Submission]) -> list[Message]:
        """A turn skips the `ready` stream if it has a form, or if this process has a classifier
        that can read it at once. The outbox has its `ready` entry in any case."""
        messages, spoken = [], []
        try:
            for ready, turn in released.items():
                if intent := read_form(turn.form, turn.text):
                    messages.append(first_step(ready, intent))
                else:
                    spoken.append(ready)
            if spoken and self._classify:
                handled = await self._classify.handle(spoken)
                messages += handled.messages
                spoken = [ready for _, slow in handled.aside for ready in slow]
        except Exception:
            log.debug("left to the classifier's stream", exc_info=True)
            messages, spoken = [], list(released)
        return messages + [message(streams.READY, ready) for ready in spoken]

    async def give_up(self, entry: Submission) -> list[Message]:
        return _receipts([Receipt(ticket=entry.ticket, status="rejected")] if entry.ticket else [])


async def _admit(db: Connection, batch: Sequence[Submission]) -> _Admitted:
    keys = [
        (
            s.operator,
            s.engagement,
            s.turn_id,
            s.after,
            s.token_id,
            s.mark,
            s.agent if s.narrow else None,
            s.shared,
        )
        for s in batch
    ]
    rows = await db.fetch(sql("lock_for_admission"), *zip(*keys, strict=True))
    rows.sort(key=lambda row: row["position"])
    queues = await _queues(db, batch, rows)

    done = _Admitted()
    new_zones: dict[str, str] = {}
    for turn, row in zip(batch, rows, strict=True):
        queue = queues.get((turn.operator, turn.engagement))
        if row["refusal"]:
            done.answer(turn, row["refusal"], 0)
        # Another worker is creating the engagement, or only the next try can see whose turn it is.
        elif queue is None or _may_be_anothers(queue, turn, row):
            done.early.append(turn)
        elif known := _known(queue, turn, row):
            seq, form, text = known
            if not text:  # it was erased, so nothing is left to compare
                done.erased.append((turn.operator, turn.turn_id))
            same = not text or (form, text) == (turn.form, turn.text)
            done.answer(turn, "repeat" if same else "conflict", seq)
        elif turn.after and not (row["follows"] or turn.after in queue.new):
            done.early.append(turn)
        else:
            queue.admitted += 1
            last_zone = new_zones.get(turn.operator, row["time_zone"])
            zone = turn.time_zone or last_zone or "UTC"
            # An agent may run anywhere, so its zone says nothing of the operator's.
            if turn.time_zone and not turn.agent and zone != last_zone:
                new_zones[turn.operator] = zone
            queue.new[turn.turn_id] = _turn_row(queue, turn, zone, row)
            done.answer(turn, "admitted", queue.admitted)
            if queue.admitted == queue.applied + 1:
                done.released[Ready(engagement_id=queue.id, seq=queue.admitted)] = turn

    if turns := [turn for queue in set(queues.values()) for turn in queue.new.values()]:
        bodies = [ready.model_dump_json() for ready in done.released]
        zones = list(new_zones), list(new_zones.values())
        done.enqueued = await db.fetchval(sql("admit_turns"), turns, bodies, *zones)
    return done


async def _queues(
    db: Connection, batch: Sequence[Submission], rows: Sequence[Record]
) -> dict[tuple[str, str], _Queue]:
    queues, unknown = {}, set()
    by_id: dict[int, _Queue] = {}
    for turn, row in zip(batch, rows, strict=True):
        key = turn.operator, turn.engagement
        if row["refusal"]:
            continue
        if row["id"] is None:
            unknown.add(key)
        else:  # two spellings of a name share one queue
            queues[key] = by_id.setdefault(
                row["id"], _Queue(row["id"], row["admitted"], row["applied"])
            )
    if unknown:
        created = await db.fetch(sql("create_engagements"), *zip(*unknown, strict=True))
        queues |= {(row["operator"], row["name"]): _Queue(row["id"]) for row in created}
    return queues


def _may_be_anothers(queue: _Queue, turn: Submission, row: Record) -> bool:
    twin = queue.new.get(turn.turn_id)
    return twin is not None and (turn.narrow or twin.member != row["member"])


def _known(queue: _Queue, turn: Submission, row: Record) -> tuple[int, str, str] | None:
    if twin := queue.new.get(turn.turn_id):
        return twin.seq, twin.form, twin.text
    return (row["seq"], row["form"], row["text"]) if row["seq"] else None


def _turn_row(queue: _Queue, turn: Submission, zone: str, row: Record) -> TurnRow:
    salt = os.urandom(chain.SALT_BYTES)
    member = row["member"]
    return TurnRow(
        engagement_id=queue.id,
        seq=queue.admitted,
        turn_id=turn.turn_id,
        actor_kind="agent" if turn.agent else "human",
        actor_name=actor_name(turn.operator, turn.agent, member),
        client=client_key(member, turn.agent, turn.client_id),
        seen_seq=turn.seen_seq,
        form=turn.form,
        text=turn.text,
        salt=salt,
        digest=chain.turn_digest(salt, turn.text, turn.source),
        received_at=row["now"],
        time_zone=zone,
        source=turn.source,
        narrow=turn.narrow,
        member=member,
    )


def _receipts(receipts: Sequence[Receipt]) -> list[Message]:
    return [message(streams.RECEIPTS, Receipts(receipts=tuple(receipts)))] if receipts else []
