"""Locks the engagements of a batch of steps and loads their state, in few round trips."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from sayso.handlers.needs import Needs
from sayso.handlers.state import Speaker, State
from sayso.handlers.step import needs
from sayso.language.dates import mentioned
from sayso.language.secrets import looks_secret
from sayso.schemas import limits
from sayso.schemas.findings import Findings
from sayso.schemas.intents import Dispatch, Recall
from sayso.schemas.records import Item, Marks, Ref
from sayso.schemas.steps import Focus, StepResult
from sayso.store import codec
from sayso.store.database import Connection
from sayso.store.items import item_from
from sayso.store.jobs import Job
from sayso.store.rare_needs import load_rare
from sayso.store.rows import TurnRow
from sayso.store.sql import sql

_NO_FOCUS = Focus()


def read_marks(text: str, now: datetime, zone: str) -> Marks:
    return Marks(mentioned(text, now, zone), looks_secret(text))


async def claim(db: Connection, steps: Iterable[Dispatch]) -> list[Job]:
    """A job for each step that is next in its engagement. A redelivered or late one gets none."""
    by_key = {(step.engagement_id, step.seq, step.step): step for step in steps}
    jobs = []
    for row in await db.fetch(sql("claim_steps"), *zip(*by_key, strict=True)):
        turn = TurnRow._make(row[: len(TurnRow._fields)])
        who = row["actor_kind"], turn.actor_name, turn.client, turn.seen_seq
        speaker = Speaker(*who, turn.narrow, turn.time_zone, turn.source)
        state = State(
            engagement_id=turn.engagement_id,
            name=row["name"],
            seq=turn.seq,
            speaker=speaker,
            marks=partial(read_marks, now=turn.received_at, zone=turn.time_zone),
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


async def load_items(db: Connection, jobs: Sequence[Job]) -> None:
    """Each job's own engagement: as much of it as the command needs."""
    wanted = [(job.state, needs(job.state, job.command)) for job in jobs]
    await _load(db, wanted, with_tray=True)
    if later := [(state, need.later(state)) for state, need in wanted if need.later]:
        await _load(db, later, with_tray=False)


async def _load(db: Connection, wanted: Sequence[tuple[State, Needs]], *, with_tray: bool) -> None:
    heads, spans, texts = (list[tuple[int, ...]]() for _ in range(3))
    for state, need in wanted:
        own = state.engagement_id
        await load_rare(db, state, need)
        heads += [(own, need.tray_head)] * with_tray
        spans += [(own, number, number) for number in need.numbers]
        spans += [(own, low, high) for low, high in _clip(need.ranges, state.last_number)]
        texts += [(own, mark) for mark in need.fingerprints]
    states = {state.engagement_id: state for state, _ in wanted}
    arrays = _columns(heads, 2) + _columns(spans, 3) + _columns(texts, 2)
    for row in await db.fetch(sql("load_items"), *arrays):
        state = states[row["engagement_id"]]
        if row["number"] not in state.items:
            state.items[row["number"]] = item_from(row, state.name)


async def lock_shared_grants(db: Connection, jobs: Sequence[Job]) -> dict[str, list[Item]]:
    """Each operator's `everywhere` grants, locked, since any engagement may revoke them."""
    shared: dict[str, list[Item]] = defaultdict(list)
    if operators := list({job.operator for job in jobs if job.has_shared_grants}):
        for row in await db.fetch(sql("lock_shared_grants"), operators):
            shared[row["operator"]].append(item_from(row, row["engagement"]))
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
    items = await _items(db, "items_by_number", [ref[:2] for ref in refs])
    erased = {ref[:2] for ref, item in items.items() if item.state == "erased"}
    # Search ran before this transaction, and another engagement may have moved on since.
    past = {ref for ref in refs - items.keys() if ref[:2] not in erased}
    earlier = await _items(db, "versions_by_number", list(past))
    for job, hits in sought:
        looks_back = isinstance(job.command, Recall) and job.command.earlier
        current = _without(hits, hits.refs - items.keys() - (past if looks_back else set()))
        marked = tuple(ref for ref in (*current.best, *current.near) if ref in past)
        job.show(current.model_copy(update={"earlier": marked}), items | earlier)


async def _items(db: Connection, query: str, keys: Sequence[tuple[int, ...]]) -> dict[Ref, Item]:
    rows = await db.fetch(sql(query), *zip(*keys, strict=True)) if keys else []
    return {item.ref: item for item in (item_from(row, row["engagement"]) for row in rows)}


def _without(hits: Findings, gone: set[Ref]) -> Findings:
    best = tuple(ref for ref in hits.best if ref not in gone)
    return hits.model_copy(
        update={
            "best": best,
            "total": hits.total - len(hits.best) + len(best),
            "near": tuple(ref for ref in hits.near if ref not in gone),
            "rewords": None if hits.rewords in gone else hits.rewords,
        }
    )


def _clip(ranges: Iterable[tuple[int, int]], last: int) -> list[tuple[int, int]]:
    """The part of the ranges that exists, or none if that is more than one step may take."""
    clipped = [(low, min(high, last)) for low, high in ranges if low <= last]
    return clipped if sum(high - low + 1 for low, high in clipped) <= limits.ITEMS_PER_STEP else []


def _columns(rows: Sequence[tuple[Any, ...]], width: int) -> list[Sequence[Any]]:
    return list(zip(*rows, strict=True)) if rows else [()] * width
