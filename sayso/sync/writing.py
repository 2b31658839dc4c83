"""Brings the file up to the saved notes, and says what that changes."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sayso.client.models import Assertion
from sayso.schemas.unseen import visible
from sayso.sync.comparing import Comparison, Notes, Standing, fits_under, kept_out, same_topic
from sayso.sync.document import Document, Entry
from sayso.sync.ledger import Ledger


class Change(NamedTuple):
    verb: str
    rest: str

    def as_plan(self) -> str:
        return f"{self.verb} {self.rest}"

    def as_done(self) -> str:
        first, *others = self.verb.split()
        return " ".join([f"{first}s", *others, self.rest])


class Rewritten(NamedTuple):
    text: str
    numbers: dict[int, int]
    """By line of `text`, the note or draft that it stands for."""
    changes: list[Change]
    removed: list[int]
    """For each line that was taken out, its note."""


def rewritten(document: Document, compared: Comparison, ledger: Ledger, to_add: Notes) -> Rewritten:
    notes, changes, removed = compared.notes, [], []
    numbers: dict[Entry, int] = {}
    standings = compared.standings | dict(_reordered(document, compared, ledger))
    current = {standing.number for standing in standings.values() if standing.kind == "same"}
    moved: set[int] = set()
    # From the end, so that an item's children are settled before it is.
    for entry, (kind, number, draft) in reversed(standings.items()):
        note, why = notes.get(number), kept_out(notes.get(number), notes)
        if kind in ("waiting", "edited") or (kind == "same" and not why):
            numbers[entry] = draft or number
            continue
        if kind == "turned down":
            cause = f"draft {draft} was discarded"
        else:
            cause = f"note {number} {why or 'has changed'}" if number else "it has been replaced"
        line, is_wanted = entry.own.line, note is not None and not why and number not in current
        stays_here = note and fits_under(entry, note.topic)
        if note and is_wanted and stays_here and document.rewrite(entry, visible(note.content)):
            numbers[entry] = number
            current.add(number)
            verb = "Change"
        elif any(child in numbers for child in document.children(entry)):
            numbers[entry] = 0
            changes.append(Change("Keep", f"line {line} for the lines under it, though {cause}."))
            continue
        else:
            document.remove(entry)
            verb = "Move" if is_wanted else "Remove"
            if note and is_wanted:
                to_add = to_add | {number: note}
                moved.add(number)
            else:
                removed.append(number)
        was = "" if why == "is a secret" and number else f" It was: {entry.own.text}"
        changes.append(Change("Revert" if draft else verb, f"line {line}, because {cause}.{was}"))
    changes.reverse()
    for note in sorted(to_add.values(), key=_order):
        if note.display_number in current:
            continue
        section = [
            e
            for e in document.entries
            if e in numbers and e.own.kind != "heading" and same_topic(e.topic, note.topic)
        ]
        later = (
            _order(notes[numbers[e]]) > _order(note) if _is_placed(e, numbers, notes) else False
            for e in section
        )
        after = max((index for index, is_later in enumerate(later, 1) if not is_later), default=0)
        document.add(note.display_number, visible(note.content), note.topic, section, after)
        verb = "Put back" if note.display_number in ledger.absent else "Write"
        rest = f"note {note.display_number}: {note.content}"
        asked = (n for n in notes.values() if n.retracts and n.replaces == note.display_number)
        if verb == "Put back" and any(n.state == "discarded" and not n.left_as for n in asked):
            verb, rest = "Revert", f"a removal whose draft was discarded, restoring {rest}"
        if note.display_number not in moved:
            changes.append(Change(verb, rest))
    return Rewritten(*document.edited(numbers), changes, removed)


def _order(note: Assertion) -> tuple[float, int]:
    return math.inf if note.place is None else note.place, note.display_number


def _is_placed(entry: Entry, numbers: dict[Entry, int], notes: Notes) -> bool:
    """A proposal, or a note that was never filed, has no place in the topic's order."""
    note = notes.get(numbers[entry])
    return note is not None and not note.replaces and same_topic(note.topic, entry.topic)


def _reordered(
    document: Document, compared: Comparison, ledger: Ledger
) -> Iterator[tuple[Entry, Standing]]:
    """Where notes were given other places since the last sync, their lines change hands."""
    sections: dict[str | None, dict[Entry, Assertion]] = defaultdict(dict)
    parents = {span.line for entry in document.entries for span in entry.over}
    for entry, (kind, number, _) in compared.standings.items():
        if kind == "same" and not entry.parents and entry.own.line not in parents:
            sections[entry.topic][entry] = compared.notes[number]
    for section in sections.values():
        lines = ((ledger.lines.get(entry.key), note) for entry, note in section.items())
        if any(line and line.place != note.place for line, note in lines):
            for entry, note in zip(section, sorted(section.values(), key=_order), strict=True):
                if note is not section[entry]:
                    yield entry, Standing("outdated", note.display_number)
