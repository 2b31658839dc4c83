"""Locks the engagements of a batch of steps and loads their state, in few round trips."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from functools import lru_cache, partial
from typing import Any

from sayso.handlers.needs import Needs
from sayso.handlers.state import Speaker, State, day_of
from sayso.handlers.step import needs
from sayso.language.dates import mentioned, until
from sayso.language.secrets import looks_secret
from sayso.schemas import limits
from sayso.schemas.findings import Findings
from sayso.schemas.intents import Converse, Dispatch, Recall
from sayso.schemas.records import Item, Marks, Ref
from sayso.schemas.steps import Focus, StepResult
from sayso.store import codec, items
from sayso.store.database import Connection
from sayso.store.items import item_from
from sayso.store.jobs import Job
from sayso.store.rare_needs import load_rare
from sayso.store.rows import TurnRow
from sayso.store.sql import sql

_NO_FOCUS = Focus()
_NOTHING = Converse()


@lru_cache(8)  # a handler may ask twice about one text
def read_marks(text: str, now: datetime, zone: str) -> Marks:
    last = until(text, date.fromisoformat(day_of(now, zone)))
    days = mentioned(text, now, zone)
    return Marks(days, looks_secret(text), last.isoformat() if last else None)


async def claim(db: Connection, steps: Iterable[Dispatch]) -> list[Job]:
    """A job for each step that is next in its engagement. A redelivered or late one gets none."""
    by_key = {(step.engagement_id, step.seq, step.step): step for step in steps}
    jobs = []
    for row in await db.fetch(sql("claim_steps"), *zip(*by_key, strict=True)):
        turn = TurnRow._make(row[: len(TurnRow._fields)])
        who = row["actor_kind"], turn.actor_name, turn.client, turn.seen_seq
        seat: Any = (row["seat"] or (None, turn.seq)) if turn.member else ("owner", 0)
        speaker = Speaker(*who, turn.narrow, turn.time_zone, turn.source, turn.member, *seat)
        state = State(
            engagement_id=turn.engagement_id,
            name=row["name"],
            seq=turn.seq,
            speaker=speaker,
            marks=partial(read_marks, now=turn.received_at, zone=turn.time_zone),
            today=day_of(turn.received_at, turn.time_zone),
            owner=row["operator"],
            words=turn.text if turn.form == "speech" and speaker.kind == "human" else "",
            last_number=row["last_number"],
            held_notes=row["held_notes"],
            last_brief=row["last_brief"],
            focus=Focus.model_validate_json(row["focus"]) if row["focus"] else _NO_FOCUS,
        )
        job = Job(
            dispatch=by_key[turn.engagement_id, turn.seq, row["step"]],
            operator=row["operator"],
            engagement=row["name"],
            turn=turn,
            admitted=row["admitted"],
            head=row["head"],
            now=row["now"],
            state=state,
            has_shared_grants=row["has_shared_grants"],
        )
        for earlier in (codec.read(StepResult, stored) for stored in row["earlier"] or ()):
            state.earlier += earlier.events
            job.outcome = earlier.outcome
        jobs.append(job)
    return jobs


async def load_items(db: Connection, jobs: Sequence[Job], *, failing: bool = False) -> None:
    """Each job's own engagement: as much of it as the command needs. A step that is `failing`
    gets the least, since loading may be what fails."""
    wanted = [(job.state, needs(job.state, _NOTHING if failing else job.command)) for job in jobs]
    await _load(db, wanted, with_tray=True)
    further = ((state, need.later(state)) for state, need in wanted if need.later)
    if later := [(state, need) for state, need in further if need != Needs()]:
        await _load(db, later, with_tray=False)


async def _load(db: Connection, wanted: Sequence[tuple[State, Needs]], *, with_tray: bool) -> None:
    heads, spans, texts, older = (list[tuple[int, ...]]() for _ in range(4))
    for state, need in wanted:
        own = state.engagement_id
        await load_rare(db, state, need)
        heads += [(own, need.tray_head)] * with_tray
        spans += [(own, number, number) for number in need.numbers]
        spans += [(own, low, high) for low, high in _clip(need.ranges, state.last_number)]
        texts += [(own, mark) for mark in need.fingerprints]
        older += [(own, number) for number in need.older(state)]
    states = {state.engagement_id: state for state, _ in wanted}
    arrays = _columns(heads, 2) + _columns(spans, 3) + _columns(texts, 2) + _columns(older, 2)
    for row in await db.fetch(sql("load_items"), *arrays):
        state = states[row["engagement_id"]]
        if row["number"] not in state.items:
            state.items[row["number"]] = item_from(row, state.name)


async def lock_shared_grants(db: Connection, jobs: Sequence[Job]) -> dict[str, list[Item]]:
    """Each operator's `everywhere` grants, locked, since any engagement may revoke them."""
    shared: dict[str, list[Item]] = defaultdict(list)
    if operators := list({job.operator for job in jobs if job.has_shared_grants}):
        for row in await db.fetch(sql("lock_shared_grants"), operators):
            shared[row["operator"]].append(item_from(row))
        # Read after the lock, so that the record's times order acts and revocations truly.
        now = await db.fetchval("SELECT clock_timestamp()")
        for job in jobs:
            job.now = now
    return shared


async def load_found(db: Connection, jobs: Sequence[Job], found: Mapping[int, Findings]) -> None:
    """The notes that search found for each engagement's step. Call it before `load_items`."""
    asked = ((job, found.get(job.state.engagement_id)) for job in jobs)
    sought = [(job, hits) for job, hits in asked if hits and (hits.total or hits.refs)]
    refs = {ref for _, hits in sought for ref in hits.refs}
    now = await items.current(db, refs)
    erased = {ref[:2] for ref, item in now.items() if item.state == "erased"}
    # Search ran before this transaction, and another engagement may have moved on since.
    past = {ref for ref in refs - now.keys() if ref[:2] not in erased}
    earlier = await items.as_they_were(db, past)
    for job, hits in sought:
        looks_back = isinstance(job.command, Recall) and job.command.earlier
        meant = past & (hits.refs if looks_back else set(hits.earlier))
        left = _without(hits, hits.refs - now.keys() - meant)
        job.show(left.model_copy(update={"earlier": tuple(sorted(meant))}), now | earlier)


def _without(hits: Findings, gone: set[Ref]) -> Findings:
    best = tuple(ref for ref in hits.best if ref not in gone)
    times = zip(hits.best, hits.times, strict=False)
    return hits.model_copy(
        update={
            "best": best,
            "total": hits.total - len(hits.best) + len(best),
            "near": tuple(ref for ref in hits.near if ref not in gone),
            "times": tuple(at for ref, at in times if ref not in gone),
            **{name: None for name in ("rewords", "topic_of") if getattr(hits, name) in gone},
        }
    )


def _clip(ranges: Iterable[tuple[int, int]], last: int) -> list[tuple[int, int]]:
    """The part of the ranges that exists, or none if that is more than one step may take."""
    clipped = [(low, min(high, last)) for low, high in ranges if low <= last]
    return clipped if sum(high - low + 1 for low, high in clipped) <= limits.ITEMS_PER_STEP else []


def _columns(rows: Sequence[tuple[Any, ...]], width: int) -> list[Sequence[Any]]:
    return list(zip(*rows, strict=True)) if rows else [()] * width
