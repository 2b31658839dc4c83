"""Writes assertions out as they arrive, in pieces of text."""

import csv
import io
import json
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import closing

from sayso.files.escaping import to_cell
from sayso.markdown import escape
from sayso.schemas.records import Assertion

EXPORT_TYPE = "sayso-export"
EXPORT_VERSION = 1
"""Raised only for a change that an older reader would misread. New fields are not one."""

MARKDOWN_MARK = "<!-- sayso-export -->"

# The text is first and quoted, so that a spreadsheet that splits at semicolons still sees its
# opening quote, and cannot start a cell in the middle of it.
CSV_COLUMNS = (
    *("content", "display_number", "kind", "state", "version"),
    *("proposed_by", "created_at", "updated_at"),
    *("source", "dates", "pinned", "everywhere", "secret", "replaces", "retracts"),
    *("topic", "place", "until", "about_me"),
)
SECTIONS = ("Saved", "Lapsed", "Held, not saved")

Assertions = AsyncIterator[Assertion]


async def write_jsonl(engagement: str, assertions: Assertions) -> AsyncIterator[str]:
    header = {"type": EXPORT_TYPE, "version": EXPORT_VERSION, "engagement": engagement}
    yield json.dumps(header, ensure_ascii=False, separators=(",", ":")) + "\n"
    async for assertion in assertions:
        yield assertion.model_dump_json() + "\n"


async def write_markdown(engagement: str, assertions: Assertions) -> AsyncIterator[str]:
    """Within a section, notes with no topic come first, so that no heading stands over them."""
    yield f"{MARKDOWN_MARK}\n# {escape(engagement)}\n"
    # A nameless database is a private temporary file: an export may not fit in memory.
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE notes (section, topic, place, content)")
        async for note in assertions:
            if note.kind == "note" and note.state in ("committed", "held") and not note.retracts:
                row = 2 if note.state == "held" else note.lapsed, note.topic or "", note.place
                db.execute("INSERT INTO notes VALUES (?, ?, ?, ?)", (*row, note.content))
        last_section, last_topic = None, ""
        for section, topic, content in db.execute(
            "SELECT section, topic, content FROM notes ORDER BY section, topic > '',"
            " min(place) OVER (PARTITION BY section, topic), topic, place, rowid"
        ):
            if section != last_section:
                yield f"\n## {SECTIONS[section]}\n" + ("" if topic else "\n")
            if topic and (section, topic) != (last_section, last_topic):
                yield f"\n### {escape(topic)}\n\n"
            yield f"- {escape(content)}\n"
            last_section, last_topic = section, topic


async def write_csv(_engagement: str, assertions: Assertions) -> AsyncIterator[str]:
    # Excel reads a CSV file as UTF-8 only if it has the byte-order mark.
    yield "\ufeff" + _row(CSV_COLUMNS)
    async for assertion in assertions:
        first, last = assertion.versions[0], assertion.versions[-1]
        yield _row(
            (
                *(assertion.content, assertion.display_number, assertion.kind, assertion.state),
                *(assertion.version, assertion.proposed_by or ""),
                *(version.created_at.isoformat(timespec="seconds") for version in (first, last)),
                assertion.source or "",
                " ".join(day.date.isoformat() for day in assertion.dates),
                *(assertion.pinned, assertion.everywhere, assertion.secret),
                *(assertion.replaces or "", assertion.retracts),
                *(assertion.topic or "", assertion.place or "", assertion.until or ""),
                assertion.about_me,
            )
        )


def _row(cells: Iterable[object]) -> str:
    row = io.StringIO(newline="")
    csv.writer(row, quoting=csv.QUOTE_ALL).writerow(to_cell(str(cell)) for cell in cells)
    return row.getvalue()


WRITERS: dict[str, Callable[[str, Assertions], AsyncIterator[str]]] = {
    "jsonl": write_jsonl,
    "markdown": write_markdown,
    "csv": write_csv,
}
