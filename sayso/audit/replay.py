"""`replay`: do the handlers and wording, given the recorded intents, write the same record?"""

from collections.abc import Callable, Sequence
from datetime import datetime

from sayso.audit.comparing import Kind, Mismatch
from sayso.audit.entries import copy_entries
from sayso.audit.reclassify import Reclassifier
from sayso.audit.recording import Lane, open_lanes, refill
from sayso.audit.rounds import Rounds
from sayso.audit.selection import Selection
from sayso.audit.snapshot import Progress, no_progress, query, read_only, snapshot
from sayso.audit.tally import Difference, Sources, Steps, Tally
from sayso.outbox.streams import Streams
from sayso.schemas.base import Frozen
from sayso.store.database import BY_KEY, Connection

GROUP = 250
"""Engagements that are replayed side by side, in one set of scratch tables."""

_WORST_FIRST: tuple[Kind, ...] = ("rows", "stream", "reply", "wording")


class Remembered(Frozen):
    operator: str
    engagement: str
    display_number: int
    version: int
    kind: str
    state: str
    content: str
    said_at: datetime


class Replay(Frozen):
    ok: bool
    engagements: int
    turns: Sources
    intents: Sources
    steps: Steps
    redis_error: str | None
    difference_counts: dict[Kind, int]
    differences: tuple[Difference, ...]
    """The first of each kind, the gravest kind first."""


async def replay(
    url: str,
    redis: Streams,
    selection: Selection,
    *,
    as_of: datetime | None = None,
    on_memory: Callable[[Remembered], None] | None = None,
    reclassifier: Reclassifier | None = None,
    progress: Progress = no_progress,
) -> Replay:
    """With `as_of`, steps decided later are left out. `on_memory` gets the items as replayed."""
    tally, engagements = Tally(), 0
    async with snapshot(url, temporary=query("create_entries")) as record:
        await selection.require(record)
        # After the snapshot began, so that no turn in it is too new for the copy.
        redis_error = await copy_entries(record, redis)
        total = 0
        async for group in selection.groups(record, GROUP):
            total += sum(min(row["last_seq"], row["applied"]) for row in group)

        async for group in selection.groups(record, GROUP):
            engagements += len(group)
            async with read_only(url, temporary=query("create_scratch"), tuning=BY_KEY) as scratch:
                rows = [(e["id"], e["operator"], e["name"], e["admitted"]) for e in group]
                await scratch.execute(query("scratch_engagements"), *zip(*rows, strict=True))
                rounds = Rounds(record, scratch, selection, tally, reclassifier)
                lanes = active = await open_lanes(record, group)
                while active := await _still_active(record, active, as_of, tally):
                    await rounds.play(active)
                    progress(tally.turns_run, total)
                if on_memory:
                    await _show_memory(scratch, lanes, as_of, on_memory)
    return Replay(
        ok=not tally.first,
        engagements=engagements,
        turns=tally.turns,
        intents=tally.intents,
        steps=tally.steps,
        redis_error=redis_error,
        difference_counts=tally.counts,
        differences=tuple(sorted(tally.first, key=lambda d: _WORST_FIRST.index(d.kind))),
    )


async def _still_active(
    record: Connection, lanes: Sequence[Lane], as_of: datetime | None, tally: Tally
) -> list[Lane]:
    await refill(record, lanes)
    for lane in lanes:
        engagement = lane.engagement
        if lane.waiting:
            if as_of and lane.waiting[0].step.decided_at > as_of:
                lane.stop()
        elif not lane.diverged and lane.due < min(
            (engagement["last_seq"] + 1, 0), (engagement["applied"] + 1, engagement["next_step"])
        ):
            tally.differ(lane, lane.due[0], Mismatch("rows", f"step {lane.due[1]} is missing"))
    return [lane for lane in lanes if lane.waiting]


async def _show_memory(
    scratch: Connection,
    lanes: Sequence[Lane],
    as_of: datetime | None,
    on_memory: Callable[[Remembered], None],
) -> None:
    left = (version for lane in lanes for version in lane.withdrawals)
    due = [version for version in left if as_of is None or version.created_at <= as_of]
    await scratch.execute(query("scratch_withdrawals"), due)
    # The transaction may sit idle while the output is read slowly, and must not time out.
    await scratch.execute("SET idle_in_transaction_session_timeout = 0")
    async with scratch.transaction():
        async for row in scratch.cursor(query("scratch_memory"), prefetch=500):
            on_memory(Remembered(**dict(row)))
