"""What an assistant should know at the start of an engagement, within a budget of characters."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from asyncpg import Record

from sayso.handlers.reach import OF_ITS_ENGAGEMENT, is_secret
from sayso.schemas import limits
from sayso.schemas.base import Frozen
from sayso.schemas.records import Item
from sayso.schemas.references import in_full
from sayso.schemas.unseen import visible
from sayso.store import engagements
from sayso.store.database import Pool, one_moment
from sayso.store.items import item_from
from sayso.store.sql import sql
from sayso.summaries import budget

SHORTEST_LINE = 12
"""Few are shorter, so a budget holds at most its size over this many notes."""
SOURCE_CHARS = 80


class Context(Frozen):
    text: str
    """Markdown."""
    left_out: int


class Request(NamedTuple):
    engagement_id: int
    operator: str
    chars: int
    omit: Sequence[int] = ()
    """Notes that the assistant has from elsewhere. They are not counted as left out."""
    review_url: str = ""


async def context(pool: Pool, asked: Request) -> Context:
    async with one_moment(pool) as db:
        await db.execute("SET LOCAL plan_cache_mode = force_custom_plan")
        today = await engagements.today(db, asked.operator)
        whose = asked.engagement_id, asked.operator, today, asked.omit
        counts = await db.fetch(sql("context_counts", __package__), *whose)
        topics = [row["topic"] for row in counts if row["topic"]]
        lines = asked.chars // SHORTEST_LINE + 1
        rows = await db.fetch(sql("context", __package__), *whose, topics[:lines], lines)
        query = "SELECT held_notes FROM engagements WHERE id = $1"
        waiting = await db.fetchval(query, asked.engagement_id) or 0
    saved = Counter({row["topic"]: row["notes"] for row in counts})
    return await asyncio.to_thread(_write, asked, rows, saved, waiting)


def _write(asked: Request, rows: list[Record], saved: Counter[str | None], waiting: int) -> Context:
    here = asked.engagement_id
    notes = [_note(row, here) for row in rows]
    rules = {note.ref for note, row in zip(notes, rows, strict=True) if row["is_rule"]}
    notes = [note for note in notes if not is_secret(note)]

    def written(notes: Sequence[Item], chars: int, *, by_topic: bool = True) -> Context:
        left = saved - Counter(note.topic for note in notes)
        sections = _sections(notes, here, chars)
        closing = _closing(saved, left, waiting, asked.review_url, by_topic=by_topic)
        return Context(text="\n".join([*sections, closing]), left_out=left.total())

    if len((whole := written(notes, limits.TEXT_CHARS)).text) <= asked.chars:
        return whole
    longest = max(asked.chars // 10, 100)
    by_topic = 3 * len(written((), 0).text) <= asked.chars
    room = asked.chars - len(written((), 0, by_topic=by_topic).text)
    headings = {_heading(note) for note in notes}
    room -= min(sum(len(heading) + 6 for heading in headings), room // 4)
    while True:
        taken = budget.choose(notes, rules, room, lambda n: len(_line(n, here, longest)))
        found = written(taken, longest, by_topic=by_topic)
        if len(found.text) <= asked.chars or not taken:
            return Context(text=found.text[: asked.chars], left_out=found.left_out)
        room -= len(found.text) - asked.chars


def _note(row: Record, here: int) -> Item:
    note = item_from(row, "-")
    if note.engagement_id == here:
        return note._replace(outdated_by=tuple(row["outdated_by"]))
    return note._replace(**OF_ITS_ENGAGEMENT)


def _heading(note: Item) -> str:
    if note.pinned or note.everywhere:
        return "Pinned" if note.pinned else "Applies everywhere"
    return _one_line(note.topic) if note.topic else "Other notes"


def _sections(notes: Sequence[Item], here: int, longest: int) -> list[str]:
    in_order = [note for group in budget.by_topic(notes).values() for note in group]
    sections: dict[str, str] = {}
    for note in sorted(in_order, key=lambda n: (not n.pinned, not (n.pinned or n.everywhere))):
        heading = _heading(note)
        sections[heading] = sections.get(heading, f"## {heading}\n\n") + _line(note, here, longest)
    return list(sections.values())


def _line(note: Item, here: int, longest: int) -> str:
    remarks = [f"{_one_line(d.words)}: {in_full(d.date)}" for d in note.dates if d.relative]
    if note.outdated_by:
        remarks.append(f"may be outdated by {', '.join(f'#{n}' for n in note.outdated_by)}")
    if note.proposed_by:
        source = f", from {_one_line(note.source)[:SOURCE_CHARS]}" if note.source else ""
        remarks.append(f"proposed by {note.proposed_by}{source}")
    # Indented so far that no line of a note can pass for a heading.
    text = "\n      ".join(budget.cut(visible(note.content), longest).splitlines())
    number = f"#{note.number}: " if note.engagement_id == here else "(everywhere) "
    return f"- {number}{text}{''.join(f' ({remark})' for remark in remarks)}\n"


def _one_line(text: str) -> str:
    return " ".join(visible(text).split())


def _closing(
    saved: Counter[str | None], left: Counter[str | None], waiting: int, url: str, *, by_topic: bool
) -> str:
    gone = left.total()
    text = "No saved notes were left out." if saved else "No notes are saved yet."
    if gone:
        which = budget.left_out(left, _one_line) if by_topic else ""
        text = "1 saved note was left out" if gone == 1 else f"{gone} saved notes were left out"
        text += f": {which}." if which else "."
    if waiting:
        drafts = "1 draft is" if waiting == 1 else f"{waiting} drafts are"
        text += f"\n{drafts} waiting{f' for the owner to review: {url}' if by_topic else '.'}"
    return text
