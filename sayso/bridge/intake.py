"""Puts turns on the stream, and again until admission's receipt says that PostgreSQL has them."""

import asyncio
import itertools
import logging
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass

from pydantic_core import to_json

from sayso.outbox import streams
from sayso.outbox.streams import Message, Streams
from sayso.schemas.turns import Receipt, Receipts, Turn
from sayso.store.tokens import Identity

log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Pending:
    turn_id: str
    receipt: asyncio.Future[Receipt]
    """Cancel it to stop the turn from being sent again."""
    submission: dict[str, object]
    previous: "Pending | None"
    sent_at: float = 0.0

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
        self._unsent: list[Pending] = []
        self._due = asyncio.Event()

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
            "engagement": engagement,
            "ticket": ticket,
        }
        receipt: asyncio.Future[Receipt] = asyncio.get_running_loop().create_future()
        receipt.add_done_callback(lambda _: self._pending.pop(ticket))
        self._pending[ticket] = pending = Pending(turn.turn_id, receipt, submission, previous)
        self._unsent.append(pending)
        self._due.set()
        return pending

    def receive(self, body: bytes) -> None:
        if self._pending:
            for receipt in Receipts.model_validate_json(body).receipts:
                pending = self._pending.get(receipt.ticket)
                if pending and not pending.receipt.done():
                    pending.previous = None
                    pending.receipt.set_result(receipt)
                    if receipt.status == "rejected":  # Turns behind it would wait for it in vain.
                        self._unsent += [p for p in self._pending.values() if p.previous]
                        self._due.set()

    async def run(self) -> None:
        checked = time.monotonic()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self._patience / 4):
                    await self._due.wait()
            self._due.clear()
            batch, self._unsent, now = self._unsent, [], time.monotonic()
            if now - checked >= self._patience / 4:
                checked, overdue = now, now - self._patience
                batch = [p for p in self._pending.values() if 0 < p.sent_at <= overdue] + batch
            # A cancelled turn has lost its place in line, and could overtake the one before it.
            batch = [pending for pending in batch if not pending.receipt.done()]
            for pending in batch:
                pending.sent_at = now
            try:
                await self._streams.publish([pending.message() for pending in batch])
            except Exception:
                log.debug("turns wait for Redis", exc_info=True)
