"""A brief: one printable page of what was true when it was made.

The record keeps only when that was, and the notes are read as of then.
"""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import TypeVar
from zoneinfo import ZoneInfo

from sayso.handlers import showing
from sayso.handlers.reach import Viewer
from sayso.handlers.state import day_of
from sayso.markdown import escape
from sayso.schemas.base import ActorKind, Frozen
from sayso.schemas.records import Item, Ref
from sayso.schemas.references import ERASED, in_full
from sayso.schemas.replies import Change
from sayso.schemas.unseen import visible
from sayso.store import changes, format_1, items
from sayso.store.database import Database
from sayso.store.sql import sql
from sayso.store.withholding import secrets_among
from sayso.summaries import budget

LINE_CHARS = 95
NOTE_LINES = 48
SECTION_LINES = 5
LONGEST_NOTE = 400
LATELY = timedelta(days=7)

T = TypeVar("T")


class BriefSummary(Frozen):
    version: int
    notes: int
    actor_kind: ActorKind
    created_at: datetime


class Brief(BriefSummary):
    content: str
    outdated: bool
    """A saved note has changed or lapsed since."""


async def read(db: Database, reader: Viewer, version: int, *, whole: bool) -> Brief | None:
    own = reader.engagement_id
    row = await db.fetchrow(sql("brief", __package__), own, version)
    if row is None:
        return None
    if (copy := row["content"]) is not None:
        return Brief(**{**row, "content": format_1.brief_for_agent(copy) if reader.agent else copy})

    made, zone = row["created_at"], ZoneInfo(row["time_zone"])
    rows = await db.fetch(sql("brief_notes", __package__), own, version)
    saved = [items.item_from(each, row["title"]) for each in rows]
    rules = {note.ref for note, each in zip(saved, rows, strict=True) if each["is_rule"]}
    if reader.joined:
        now = await items.current(db, (note.ref for note in saved))
        known = {ref.number for ref, item in now.items() if reader.knows_of(item)}
        saved = [note for note in saved if note.number in known]
    found = await changes.find(
        db, own, (made - LATELY, made), limit=SECTION_LINES, joined=reader.joined
    )
    changed = await items.as_they_were(db, found.refs)
    secret = await secrets_among(db, [*changed, *(n.ref for n in saved)]) if reader.agent else ()

    then = Viewer(own, day_of(made, row["time_zone"]))
    notes = [n for n in then.finds(saved, saved) if not n.lapsed and n.ref not in secret]
    lately = showing.changes(found, (n for ref, n in changed.items() if ref not in secret))
    partial = rows and rows[0]["saved"] > len(rows)
    extent = f"From the {len(rows)} notes saved last" if partial else "What is true"
    opening = [
        f"# Brief {version}: {_words(row['title'])}",
        "",
        f"{extent}, as of {made.astimezone(zone):%Y-%m-%d %H:%M %Z}.",
    ]
    # An earlier release's brief had every note.
    page = _Page(zone, date.fromisoformat(then.today), whole or row["format"] < 3)
    text = "\n".join([*opening, *page.lines(notes, rules, lately, found.total)]) + "\n"
    lapsed = any(note.until and note.until < reader.today for note in notes)
    return Brief(**{**row, "content": text, "outdated": row["outdated"] or lapsed})


class _Page:
    def __init__(self, zone: ZoneInfo, today: date, whole: bool) -> None:
        self._zone, self._today, self._whole = zone, today, whole

    def lines(
        self, notes: Sequence[Item], rules: set[Ref], lately: Sequence[Change], changed: int
    ) -> list[str]:
        ahead = sorted((day, note.number, note) for note in notes if (day := self._next(note)))
        coming = [f"- {in_full(day)}: {self._line(note)[2:]}" for day, _, note in ahead]
        only_there = {note.ref for *_, note in self._few(ahead) if not (note.topic or note.pinned)}
        standing = taken = [note for note in notes if note.ref not in only_there]
        if not self._whole:
            room = NOTE_LINES - min(len({note.topic for note in standing}), NOTE_LINES // 4)
            taken = budget.choose(standing, rules, room, self._height)

        lines: list[str] = [] if notes else ["", "Nothing is saved."]
        groups = budget.by_topic(taken)
        for topic, group in groups.items():
            heading = _words(topic) if topic else "Other notes" if len(groups) > 1 else "Notes"
            lines += ["", f"## {heading}", "", *map(self._line, group)]
        by_number = {note.number: note for note in notes}
        unsettled = [
            f"- {self._text(note)} (note {note.number}) may be outdated by:"
            f" {self._text(by_number[later])} (note {later})"
            for note in notes
            for later in note.outdated_by
            if later in by_number
        ]
        lines += _section("Coming up", self._few(coming), len(coming))
        lines += _section("Changed lately", list(map(self._change, lately)), changed)
        lines += _section("Unsettled", self._few(unsettled), len(unsettled))
        if left := Counter(n.topic for n in standing) - Counter(n.topic for n in taken):
            which = budget.left_out(left, _words) or f"{left.total()} notes"
            lines += ["", f"Left out to fit the page: {which}. The whole brief has them."]
        return lines

    def _few(self, lines: list[T]) -> list[T]:
        return lines if self._whole else lines[:SECTION_LINES]

    def _next(self, note: Item) -> date | None:
        days = (d.date for d in note.dates if d.date.isoformat() != note.until)
        return min((day for day in days if day >= self._today), default=None)

    def _text(self, note: Item) -> str:
        return _words(note.content if self._whole else budget.cut(note.content, LONGEST_NOTE))

    def _line(self, note: Item) -> str:
        remarks = [f"note {note.number}, {note.said_at.astimezone(self._zone):%Y-%m-%d}"]
        remarks += [f"{_words(d.words)}: {in_full(d.date)}" for d in note.dates if d.relative]
        if note.until:
            remarks.append(f"until {in_full(date.fromisoformat(note.until))}")
        if note.outdated_by:
            remarks.append(f"may be outdated by note {', '.join(map(str, note.outdated_by))}")
        return f"- {self._text(note)} ({'; '.join(remarks)})"

    def _height(self, note: Item) -> int:
        return 1 + len(self._line(note)) // LINE_CHARS

    def _change(self, change: Change) -> str:
        texts = filter(None, (change.before, change.note.content))
        what = " → ".join(_words(budget.cut(text, LINE_CHARS)) for text in texts)
        when = in_full(change.at.astimezone(self._zone).date())
        return f"- {change.kind.capitalize()} {when}: {what} (note {change.note.display_number})"


def _section(heading: str, lines: list[str], total: int) -> list[str]:
    more = [f"- … and {total - len(lines)} more"] * (total > len(lines))
    return ["", f"## {heading}", "", *lines, *more] if lines else []


def _words(text: str) -> str:
    return escape(" ".join(visible(text).split())) or ERASED
