"""What few commands need. Each of these costs a round trip of its own."""

from collections import defaultdict

from sayso.handlers.needs import ITEMS_WRITTEN, SHARE_BYTES, Needs, Share
from sayso.handlers.state import State, Touch
from sayso.schemas.replies import TopicCount
from sayso.schemas.results import DRAFTS_WAITING, Moment
from sayso.schemas.steps import StepResult
from sayso.store import codec, members
from sayso.store.database import Connection
from sayso.store.items import item_from
from sayso.store.sql import sql

MOMENTS = 40
"""Versions shown by one command, shared among its items."""


async def load_rare(db: Connection, state: State, need: Needs) -> None:
    """Adds to `need.numbers` the items that turn out to be needed too."""
    own = state.engagement_id
    if need.seen_tray:
        state.seen_tray = await _seen_tray(db, state)
        need.numbers.update(state.seen_tray or ())
    if need.share:
        await _share(db, state, need.share)
    if need.latest_saved:
        rows = await db.fetch(sql("latest_saved"), own, need.latest_saved)
        state.found = tuple(item_from(row, state.name) for row in rows)
    if need.saved_notes:
        state.saved_notes = await db.fetchval(sql("count_saved"), own, need.saved_notes)
    if need.latest_brief:
        rows = await db.fetch(
            sql("brief_notes"), own, state.last_brief, need.latest_brief, state.today
        )
        state.found = tuple(item_from(row, state.name) for row in rows)
        state.brief_notes = rows[0]["notes"] if rows else 0
    if need.waiting:
        agent = state.speaker.name
        state.waiting = await db.fetchval(sql("count_waiting"), own, agent, DRAFTS_WAITING)
    if need.moments:
        await _moments(db, state, need.moments)
    if need.copies_of:
        rows = await db.fetch(sql("copies"), own, need.copies_of)
        state.copies = tuple(item_from(row, state.name) for row in rows)
        state.items |= {item.number: item for item in state.copies}
    if need.members:
        state.members = {row["operator"]: row["role"] for row in await members.of(db, own)}
    if need.topics:
        rows = await db.fetch(sql("topics"), own, state.speaker.kind == "agent")
        state.topics = tuple(TopicCount(**row) for row in rows)
    if need.filed_under:
        rows = await db.fetch(sql("filed_under"), own, need.filed_under, ITEMS_WRITTEN + 1)
        state.items |= {row["number"]: item_from(row, state.name) for row in rows}
    if need.every_item:
        rows = await db.fetch(sql("unerased"), own)
        state.items |= {row["number"]: item_from(row, state.name) for row in rows}
    if need.touches:
        await _touches(db, state, *need.touches)
        need.numbers.update(t.left.number for t in state.touches if t.left.engagement_id == own)


async def _seen_tray(db: Connection, state: State) -> tuple[int, ...] | None:
    seen = state.speaker.seen_seq
    seq = state.seq - 1 if seen is None else min(max(seen, state.focus.seq), state.seq - 1)
    stored = await db.fetchval(sql("final_result"), state.engagement_id, seq)
    if stored is None:
        return ()
    result = codec.read(StepResult, stored)
    whole = result.held_total == len(result.tray)
    return tuple(number for number, _ in result.tray) if whole else None


async def _share(db: Connection, state: State, share: Share) -> None:
    rows = await db.fetch(sql("tray_share"), state.engagement_id, *share, SHARE_BYTES)
    state.items |= {row["number"]: item_from(row, state.name) for row in rows}
    state.share_ends = rows[-1]["number"] if rows and rows[-1]["goes_on"] else None


async def _moments(db: Connection, state: State, numbers: list[int]) -> None:
    moments: dict[int, tuple[Moment, ...]] = defaultdict(tuple)
    for row in await db.fetch(
        sql("moments"), state.engagement_id, numbers, MOMENTS // len(numbers)
    ):
        moments[row["number"]] += (Moment.model_validate(dict(row)),)
    state.moments = moments


async def _touches(db: Connection, state: State, seq: int, after: int) -> None:
    rows = await db.fetch(sql("touches"), state.engagement_id, seq, after, ITEMS_WRITTEN + 1)
    before = {row["pair"]: item_from(row, state.name) for row in rows if not row["is_left"]}
    state.touches = tuple(
        Touch(before.get(row["pair"]), item_from(row, state.name), row["created_at"])
        for row in rows
        if row["is_left"]
    )
