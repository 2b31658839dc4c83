"""Writes assertions out as they arrive, in pieces of text."""

import csv
import io
import json
import tempfile
from collections.abc import AsyncIterator, Callable, Iterable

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
)

Assertions = AsyncIterator[Assertion]


async def write_jsonl(engagement: str, assertions: Assertions) -> AsyncIterator[str]:
    header = {"type": EXPORT_TYPE, "version": EXPORT_VERSION, "engagement": engagement}
    yield json.dumps(header, ensure_ascii=False, separators=(",", ":")) + "\n"
    async for assertion in assertions:
        yield assertion.model_dump_json() + "\n"


async def write_markdown(engagement: str, assertions: Assertions) -> AsyncIterator[str]:
    yield f"{MARKDOWN_MARK}\n# {escape(engagement)}\n\n## Saved\n\n"
    # Held notes wait on disk. A second pass would lose one that was committed between the two.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as held:
        async for assertion in assertions:
            if assertion.kind != "note" or assertion.retracts:
                continue
            item = f"- {escape(assertion.content)}\n"
            if assertion.state == "committed":
                yield item
            elif assertion.state == "held":
                held.write(item)
        if held.tell():
            yield "\n## Held, not saved\n\n"
            held.seek(0)
            for item in held:
                yield item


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
