"""Reads CSV and TSV: finds the delimiter, the header and the column that holds the text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from sayso.files.escaping import from_cell
from sayso.files.findings import (
    BadLine,
    Note,
    NotNotes,
    Remarks,
    exported_note,
    in_context,
    labelled_cells,
    tidy,
    topic_of,
)

TITLES = ("notes", "memories", "facts", "observations")
TEXT_COLUMNS = ("text", "content", "memory", "note", "note text", "fact", "observation", *TITLES)
"""Best first."""
SUBJECT_COLUMNS = ("title", "name", "subject", "topic", "task", "task name", "item")
"""What a row is about. Its text may mean little without that, or be empty."""
OWN_COLUMNS = {"content", "display number", "kind", "state"}
DELIMITERS = ",;\t|"
UNSPLIT = "\0"
"""The delimiter of a table with one column: no note holds it."""
HEAD_LINES = 50
TITLE_LINES = 5

_BOOKKEEPING = re.compile(
    r"\b(?:id|uuid|row|index|timestamp|created|updated|edited|tags)\b|^(?:no|date|time)$"
)
_NUMBER = re.compile(r"\d[\d tz]*")


@dataclass(frozen=True)
class _Header:
    line: int
    delimiter: str
    names: list[str]
    column: int

    @property
    def name(self) -> str:
        return self.names[self.column]

    @property
    def width(self) -> int:
        return sum(map(bool, self.names))


def read_table(
    lines: Iterable[str], column: str | None, remarks: Remarks, title: str = ""
) -> Iterator[Note]:
    rest = iter(lines)
    head = list(islice(rest, HEAD_LINES))
    if not "".join(head).strip():
        return
    header = _find_header(head, column)
    names = header.names
    is_unfamiliar = not column and header.name not in (*TEXT_COLUMNS, *SUBJECT_COLUMNS)
    if is_unfamiliar:
        remarks.warnings.append(
            f"took line {header.line} for the header, and each whole row for a note; "
            "--column takes one column, and --format text every line"
        )
    elif sum(name in TEXT_COLUMNS or name == header.name for name in names) > 1:
        remarks.warnings.append(
            f"several columns could hold the text: took column {header.column + 1}, "
            f"{header.name!r}; --column names another"
        )
    is_own = OWN_COLUMNS.issubset(names)
    subject = header.column if is_unfamiliar else None if column else _subject_column(header)
    # Beside a column of remarks, the other columns are the facts.
    facts = [
        index
        for index, name in enumerate(names if header.name in ("note", "notes") else ())
        if index != subject and name and name not in TEXT_COLUMNS and not _BOOKKEEPING.search(name)
    ]
    labels = _cells(head[header.line - 1], header.delimiter)
    for line, row in _rows(chain(head[header.line :], rest), header):
        # Files that were joined repeat their header, and one pasted from a chat ends in a fence.
        if "".join(row).strip() in ("", "```", "\x1a") or _names(row) == names:
            continue
        if subject is not None and not is_own:
            # Some programs leave off a row's empty last cells.
            row += [""] * (len(names) - len(row))
        _check_shape(line, row, header, needs_all=is_own)
        text = row[header.column]
        cells = dict(zip(names, row, strict=False))
        if is_own:
            yield from exported_note(
                {k.replace(" ", ""): from_cell(v) for k, v in cells.items()}, line, remarks
            )
            continue
        if subject == header.column:
            text = labelled_cells(labels, row) if header.width > 1 else text
        elif subject is not None:
            others = labelled_cells((labels[i] for i in facts), (row[i] for i in facts))
            text = "; ".join(filter(None, (others, tidy(text))))
            text = ": ".join(dict.fromkeys(filter(None, (tidy(row[subject]), tidy(text)))))
        yield Note(line, in_context([title], tidy(text)), topic_of(cells.get("topic", "")))


def _subject_column(header: _Header) -> int | None:
    if named := next((name for name in SUBJECT_COLUMNS if name in header.names), None):
        return header.names.index(named)
    # A column of notes that comes after others is remarks on what the first of them names.
    if header.name in ("note", "notes"):
        for index, name in enumerate(header.names[: header.column]):
            if name and name not in TEXT_COLUMNS and not _BOOKKEEPING.search(name):
                return index
    return None


def is_own_header(line: str) -> bool:
    return any(OWN_COLUMNS.issubset(_names(_cells(line, mark))) for mark in DELIMITERS)


def _find_header(head: list[str], column: str | None) -> _Header:
    for wanted in [_names([column])] if column else [TEXT_COLUMNS, SUBJECT_COLUMNS]:
        if header := _header_with(wanted, head, is_named=bool(column)):
            return header
    if not column and (header := _unfamiliar_header(head)):
        return header
    missing = repr(column) if column else "text, content, memory, note, title or name"
    raise NotNotes(
        f"no header in the first {HEAD_LINES} lines has a column named {missing}: "
        "name the column with --column, or take each line as a note with --format text"
    )


def _unfamiliar_header(head: list[str]) -> _Header | None:
    """The first row that is as wide as most, by the delimiter that gives most rows one width."""
    tables = []
    for delimiter in DELIMITERS:
        rows = {n: _cells(line, delimiter) for n, line in enumerate(head, 1) if _filled([line])}
        widths = Counter(len(row) for row in rows.values() if len(row) > 1)
        for width, count in widths.most_common(1):
            # A spreadsheet pads a title to the table's width.
            wide = (n for n, row in rows.items() if len(row) >= width and any(row[1:]))
            if (line := next(wide, 0)) and count > 1:
                tables.append((count, _Header(line, delimiter, _names(rows[line]), 0)))
    if not tables:
        return None
    _, header = max(tables, key=lambda table: (table[0], len(table[1].names)))
    is_data = any(_NUMBER.fullmatch(name) or len(name.split()) > 6 for name in header.names)
    return None if is_data or len(_filled(head[: header.line - 1])) > TITLE_LINES else header


def _header_with(wanted: Sequence[str], head: list[str], is_named: bool) -> _Header | None:
    header: _Header | None = None
    for candidate in _candidates(head, wanted):
        # A row of data, such as `7,note,milk`, gives itself away by its numbers and dates.
        if not is_named and any(map(_NUMBER.fullmatch, candidate.names)):
            continue
        if header is None or _is_title(header, candidate, head):
            header = candidate
    if header and (is_named or header.width > 1 or not _is_wider_below(header, head)):
        return header
    return None


def _candidates(head: list[str], wanted: Sequence[str]) -> Iterator[_Header]:
    """Each line that names a text column, split in the way that gives it the most cells."""
    for number, line in enumerate(head, 1):
        splits = []
        for delimiter in DELIMITERS:
            names = _names(_cells(line, delimiter))
            if name := next((name for name in wanted if name in names), None):
                split_by = delimiter if len(names) > 1 else UNSPLIT
                splits.append(_Header(number, split_by, names, names.index(name)))
        if splits:
            yield max(splits, key=lambda split: len(split.names))


def _is_title(first: _Header, later: _Header, head: list[str]) -> bool:
    """A title such as "Notes" passes for a header, and so does a row with a cell that says "note".

    So the first stands, unless a wider header, or one that sounds less like a title, soon follows.
    """
    if len(_filled(head[first.line : later.line])) > TITLE_LINES:
        return False
    if later.width == first.width:
        return first.name in TITLES and later.name not in TITLES
    below = _filled(head[later.line :])[:1]
    return later.width > first.width and all(
        later.delimiter in line or line.count('"') % 2 for line in below
    )


def _filled(lines: list[str]) -> list[str]:
    return [line for line in lines if line.strip(DELIMITERS + " \r\n")]


def _is_wider_below(header: _Header, head: list[str]) -> bool:
    """Whether this one cell is only the title of a table whose columns have other names."""
    below = _filled(head[header.line :])
    for delimiter in DELIMITERS:
        widths = {len(_cells(line.rstrip(delimiter + "\r\n"), delimiter)) for line in below}
        if len(below) > 1 and len(widths) == 1 and widths != {1}:
            return True
    return False


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]+", " ", cell).strip().casefold() for cell in cells]


def _rows(lines: Iterable[str], header: _Header) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        line = header.line + reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise BadLine(line, "a cell is too long, or its quote is never closed") from None
            raise BadLine(
                line,
                "a cell opens with a quote and does not end with one: "
                'put the whole cell in quotes, and write each quote inside it as ""',
            ) from None


def _check_shape(line: int, row: list[str], header: _Header, needs_all: bool) -> None:
    # Reading on would take a piece of a note, or another column, for the note.
    if "".join(row[len(header.names) :]).strip():
        raise BadLine(
            line,
            f"{len(row)} cells under a header of {len(header.names)}: "
            f"put quotes around text that holds {header.delimiter!r}",
        )
    needed = OWN_COLUMNS if needs_all else {header.name}
    for name in sorted(needed):
        if header.names.index(name) >= len(row):
            raise BadLine(line, f"the row ends before its {name!r} cell: complete or remove it")
