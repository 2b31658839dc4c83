"""Reads the recorded steps of a group of engagements. A round replays one step of each."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from asyncpg import Record

from sayso.audit.snapshot import query
from sayso.schemas.intents import Dispatch
from sayso.schemas.records import Item, Ref
from sayso.store import items, whole_turns
from sayso.store.database import Connection
from sayso.store.rows import BriefRow, StepRow, VersionRow
from sayso.store.whole_turns import WholeTurn

BUFFERED = 1000
"""Turns in memory, across the group."""

Excuse = Literal["older_rules", "erased"]
"""Why a step may come out otherwise than it was recorded."""


@dataclass(frozen=True, slots=True)
class Recorded:
    step: StepRow
    whole: WholeTurn
    awaits_reply: bool
    step_entries: Sequence[bytes]
    turn_entries: Sequence[bytes]
    has_admitted_entry: bool
    """One of `turn_entries` must be the one that was admitted."""

    @property
    def versions(self) -> list[VersionRow]:
        return [row for row in self.whole.versions if row.step == self.step.step]

    @property
    def briefs(self) -> list[BriefRow]:
        return [row for row in self.whole.briefs if row.step == self.step.step]


@dataclass(slots=True)
class Lane:
    """One engagement's replay."""

    engagement: Record
    withdrawals: list[VersionRow] = field(default_factory=list)
    """Versions of its grants that other engagements wrote, until they are copied to scratch."""
    waiting: deque[Recorded] = field(default_factory=deque)
    read_to: int = 0
    exhausted: bool = False
    due: tuple[int, int] = (1, 0)
    follow_on: Dispatch | None = None
    """What the last step left for the next one of its turn."""
    head: bytes = b""
    rules: int = 0
    last_number: int = 0
    last_brief: int = 0
    held_notes: set[int] = field(default_factory=set)
    unsure: dict[str, Excuse] = field(default_factory=dict)
    """The clients whose focus cannot be fully rebuilt from the record, and why."""
    diverged: bool = False

    def stop(self) -> None:
        self.waiting.clear()
        self.exhausted = True

    def withdrawn_before(self, moment: datetime, shared: Sequence[Ref]) -> list[VersionRow]:
        """Takes out those that a step saw: it no longer lists their grants as shared.

        A step in the very transaction of the withdrawal had already loaded its items.
        """
        live = {ref[:2] for ref in shared}
        seen = [v for v in self.withdrawals if v[:2] not in live and v.created_at < moment]
        self.withdrawals = [v for v in self.withdrawals if v not in seen]
        return seen


async def open_lanes(db: Connection, engagements: Sequence[Record]) -> list[Lane]:
    lanes = {row["id"]: Lane(row) for row in engagements}
    for row in await db.fetch(query("withdrawn_elsewhere"), list(lanes)):
        lanes[row["engagement_id"]].withdrawals.append(VersionRow._make(row))
    return list(lanes.values())


async def refill(db: Connection, lanes: Sequence[Lane]) -> None:
    empty = {lane.engagement["id"]: lane for lane in lanes if not (lane.waiting or lane.exhausted)}
    if not empty:
        return
    page = min(max(BUFFERED // len(lanes), 1), 200)
    wanted = []
    for own, lane in empty.items():
        start, lane.read_to = lane.read_to, min(lane.read_to + page, lane.engagement["last_seq"])
        wanted += [(own, seq) for seq in range(start + 1, lane.read_to + 1)]
    turns = await whole_turns.fetch(db, wanted)
    keys = [
        (t.engagement_id, t.seq, e["operator"], e["name"], t.turn_id, t.received_at)
        for t in (whole.turn for whole in turns)
        for e in [empty[t.engagement_id].engagement]
    ]
    rows = await db.fetch(query("turn_entries"), *zip(*keys, strict=True)) if keys else ()
    entries = {(row["id"], row["seq"]): row for row in rows}
    for whole in turns:
        row = entries[whole.turn[:2]]
        sent = row["step_entries"], row["turn_entries"] or (), bool(row["in_time"])
        empty[whole.turn.engagement_id].waiting.extend(
            Recorded(step, whole, row["open"], *sent) for step in whole.steps
        )
    for lane in empty.values():
        lane.exhausted = not lane.waiting or lane.read_to >= lane.engagement["last_seq"]


async def items_as_read(db: Connection, refs: set[Ref]) -> dict[Ref, Item]:
    """Those of these versions whose turn and first text the record still has."""
    found = await items.as_they_were(db, refs)
    return {ref: item for ref, item in found.items() if item.client and item.said_at}
