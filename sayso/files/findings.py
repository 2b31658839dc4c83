"""What a reader yields, and what it has to say about the rest of the file."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import zip_longest
from typing import NamedTuple

from sayso.errors import SaysoError
from sayso.schemas import limits

CONTEXT_CHARS = 300
"""Of one heading or parent item, as the notes under it repeat it."""


TOPIC_JOINT = " / "


class Span(NamedTuple):
    """Some lines of a Markdown file, and their words."""

    text: str
    kind: str = ""
    line: int = 0
    end: int = 0
    """The line after its last."""


class Note(NamedTuple):
    line: int
    text: str
    topic: str | None = None
    place: float | None = None
    until: str | None = None
    about_me: bool | None = None
    path: tuple[Span, ...] = ()
    """In Markdown: the headings and items that it stands under, and then its own lines."""


class Sourced(NamedTuple):
    text: str
    source: str
    """Its file and line, as in `CLAUDE.md:12`."""
    topic: str | None = None
    place: float | None = None
    until: str | None = None
    about_me: bool | None = None


class NotNotes(SaysoError):
    """The file is of no kind that holds notes. Among others, it is passed over."""


class BadLine(SaysoError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


@dataclass
class Remarks:
    skipped: Counter[str] = field(default_factory=Counter)
    """How many things were left out, by what they are."""
    warnings: list[str] = field(default_factory=list)
    included: list[str] = field(default_factory=list)
    """The files that Markdown names with `@`, as in `@AGENTS.md`."""


def tidy(text: str) -> str:
    """Text from another program, less the marks of how it was saved."""
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def in_context(context: Iterable[str], text: str) -> str:
    """The text after the headings or titles that it stands under, outermost first."""
    labels: list[str] = []
    for label in context:
        label = label.strip().rstrip(":：.").rstrip()
        if label and label.casefold() not in map(str.casefold, labels[-1:]):
            labels.append(label if len(label) <= CONTEXT_CHARS else f"{label[:CONTEXT_CHARS]}…")
    return ": ".join([*labels, text]) if text.strip() else ""


def topic_of(*headings: str) -> str | None:
    name = " ".join(TOPIC_JOINT.join(filter(None, headings)).rstrip(":：").split())
    return name[-limits.TOPIC_CHARS :].strip() or None


def labelled_cells(headers: Iterable[str], cells: Iterable[str]) -> str:
    """A table's row in words: "Who: Ana; Phone: 555"."""
    pairs = zip_longest(headers, cells, fillvalue="")
    return "; ".join(in_context([header], tidy(cell)) for header, cell in pairs if cell.strip())


def exported_note(row: Mapping[str, object], line: int, remarks: Remarks) -> Iterator[Note]:
    """For a row of Sayso's own export. Authority never travels, and what was put away stays so."""
    kind, state, retracts, about_me = (
        str(row.get(name)).strip().lower() for name in ("kind", "state", "retracts", "aboutme")
    )
    if kind == "grant":
        remarks.skipped["grants"] += 1
    elif kind != "note":
        raise BadLine(line, "the kind is neither note nor grant")
    elif retracts == "true":
        remarks.skipped["proposals to retract"] += 1
    elif state in ("held", "committed"):
        if not isinstance(text := row.get("content"), str):
            raise BadLine(line, '"content" is missing or is not a string')
        topic, place = topic_of(str(row.get("topic") or "")), _place(row.get("place"))
        yield Note(
            line, text, topic, place, _day(row.get("until"), line), about_me == "true" or None
        )
    elif state in ("discarded", "retracted", "erased"):
        remarks.skipped[f"{state} notes"] += 1
    else:
        raise BadLine(line, "the state is not held, committed, discarded, retracted or erased")


def _day(exported: object, line: int) -> str | None:
    try:
        return date.fromisoformat(str(exported).strip()).isoformat() if exported else None
    except ValueError:
        raise BadLine(line, "until is not a day written as 2027-03-31") from None


def _place(exported: object) -> float | None:
    """Scaled below 1, where the server's own places start, so that later notes come after."""
    with suppress(ValueError):
        place = float(str(exported).replace(",", ".")) / 1e9
        return place if math.isfinite(place) else None
    return None
