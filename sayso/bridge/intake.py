"""Puts turns on the stream, and again if lost, until a receipt says that PostgreSQL has them."""

import asyncio
import itertools
import logging
import secrets
import time
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from pydantic_core import to_json
from redis.exceptions import OutOfMemoryError, RedisError

from sayso.outbox import streams
from sayso.outbox.streams import Message, Streams
from sayso.retrying import back_off
from sayso.schemas import limits
from sayso.schemas.turns import Receipt, Receipts, Turn
from sayso.store.database import Database
from sayso.store.sql import sql
from sayso.store.tokens import Actor, Identity

log = logging.getLogger(__name__)

BATCH_CHARS = 1024 * 1024
"""Redis looks at its limit once for each batch, so this is how far a batch can overshoot it."""
PENDING_CHARS = 16 * 1024 * 1024
"""Of one actor's turns that have no receipt yet."""
OVERHEAD_CHARS = 1000
"""What a turn weighs beside its text."""
MOST_DOUBLINGS = 3
FULL_SECONDS = 2.0
"""How long new turns are refused once Redis is full, unless it takes one sooner."""


@dataclass(slots=True, eq=False)
class Pending:
    turn_id: str
    receipt: asyncio.Future[Receipt]
    """Cancel it to stop the turn from being sent again."""
    submission: dict[str, object]
    weight: int
    previous: "Pending | None"
    sent_at: float | None = None
    """None while it waits to be sent."""
    losses: int = 0

    def message(self) -> Message:
        if self.previous and self.previous.receipt.done():
            self.previous = None
        after = self.previous.turn_id if self.previous else None
        return Message(streams.TURNS, to_json({**self.submission, "after": after}).decode())


class Intake:
    def __init__(self, redis: Streams, patience: float) -> None:
        self._streams = redis
        self._patience = patience
        self._name = secrets.token_hex(6)
        self._tickets = itertools.count()
        self._pending: dict[str, Pending] = {}
        self._unsent: deque[Pending] = deque()
        self._due = asyncio.Event()
        self._weights: Counter[Actor] = Counter()
        self._backlogged: set[Actor] = set()
        self._submitted = False
        self._failures = 0
        self._full_until = 0.0

    @property
    def redis_is_full(self) -> bool:
        return time.monotonic() < self._full_until

    def is_behind(self, caller: Identity) -> bool:
        """So many of this actor's turns wait already that it should send no more for now."""
        return caller.actor in self._backlogged or self._weights[caller.actor] >= PENDING_CHARS

    async def count_backlogs(self, db: Database) -> None:
        if self._submitted or self._backlogged:
            self._submitted = False
            rows = await db.fetch(sql("long_backlogs", "sayso.bridge"), limits.OPEN_TURNS)
            self._backlogged = {(row["operator"], row["agent"]) for row in rows}

    def submit(
        self, caller: Identity, engagement: str, turn: Turn, previous: Pending | None = None
    ) -> Pending:
        """`previous` is the sender's last turn, which this one must not overtake."""
        ticket = f"{self._name}-{next(self._tickets)}"
        submission = {
            **turn.__dict__,
            "client_id": turn.client_id or f"token {caller.id}",
            "operator": caller.operator,
            "agent": caller.agent,
            "narrow": caller.narrow,
            "token_id": caller.id or None,
            "shared": caller.seat and caller.seat.engagement_id,
            "engagement": engagement,
            "ticket": ticket,
        }
        receipt: asyncio.Future[Receipt] = asyncio.get_running_loop().create_future()
        receipt.add_done_callback(partial(self._forget, ticket, caller.actor))
        weight = len(turn.text) + OVERHEAD_CHARS
        pending = Pending(turn.turn_id, receipt, submission, weight, previous)
        self._pending[ticket] = pending
        self._weights[caller.actor] += weight
        self._submitted = True
        self._queue([pending])
        return pending

    def receive(self, body: bytes) -> None:
        if not self._pending:
            return
        for receipt in Receipts.model_validate_json(body).receipts:
            pending = self._pending.get(receipt.ticket)
            if pending and not pending.receipt.done():
                if not receipt.seq:
                    self._step_aside(pending)
                pending.previous = None
                pending.receipt.set_result(receipt)

    async def run(self) -> None:
        checked = time.monotonic()
        while True:
            if not self._unsent:
                self._due.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._patience / 4):
                        await self._due.wait()
            if time.monotonic() - checked >= self._patience / 4:
                checked = time.monotonic()
                await self._queue_the_lost()
            if batch := self._batch():
                await self._send(batch)

    def _forget(self, ticket: str, actor: Actor, _: object) -> None:
        self._weights[actor] -= self._pending.pop(ticket).weight
        if not self._weights[actor]:
            del self._weights[actor]

    def _step_aside(self, refused: Pending) -> None:
        """The turn behind one that was not recorded would wait for it in vain."""
        for pending in self._pending.values():
            if pending.previous is refused:
                pending.previous = refused.previous
                if pending.sent_at:
                    self._queue([pending])

    def _queue(self, turns: list[Pending]) -> None:
        for pending in turns:
            pending.sent_at = None
        self._unsent += turns
        self._due.set()

    def _batch(self) -> list[Pending]:
        batch, weight = [], 0
        while self._unsent and weight < BATCH_CHARS:
            # A cancelled turn has lost its place in line, and could overtake the one before it.
            if not (pending := self._unsent.popleft()).receipt.done():
                batch.append(pending)
                weight += pending.weight
        return batch

    async def _send(self, batch: list[Pending]) -> None:
        now = time.monotonic()
        for pending in batch:
            pending.sent_at = now
        try:
            await self._streams.offer([pending.message() for pending in batch])
        except Exception as error:
            log.debug("turns wait for Redis", exc_info=True)
            if isinstance(error, OutOfMemoryError):
                self._full_until = time.monotonic() + FULL_SECONDS
            for pending in batch:
                pending.sent_at = None
            self._unsent.extendleft(reversed(batch))
            self._failures += 1
            await back_off(self._failures)
        else:
            self._failures = self._full_until = 0

    async def _queue_the_lost(self) -> None:
        """A turn is taken for lost once admission has read past it, and still no receipt comes."""
        now = time.monotonic()
        overdue = [
            (pending, age)
            for pending in self._pending.values()
            if pending.sent_at
            and (age := now - pending.sent_at)
            >= self._patience * 2 ** min(pending.losses, MOST_DOUBLINGS)
        ]
        if overdue:
            unread_for = await self._unread_for()
            lost = [pending for pending, age in overdue if age > unread_for and pending.sent_at]
            for pending in lost:
                pending.losses += 1
            self._queue(lost)

    async def _unread_for(self) -> float:
        """Entries of `turns` from within this many seconds may still be waiting to be read."""
        redis = self._streams.redis
        try:
            groups = await redis.xinfo_groups(self._streams.key(streams.TURNS))
            seconds, microseconds = await redis.time()
        except RedisError:
            return 0
        if not groups:
            return float("inf")
        if not groups[0]["lag"]:
            return 0
        read_up_to = int(groups[0]["last-delivered-id"].partition(b"-")[0]) / 1000
        # A turn is stamped here a moment before Redis stamps its entry.
        return float(seconds + microseconds / 1e6 - read_up_to + self._patience)
