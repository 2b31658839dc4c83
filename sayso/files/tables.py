"""Reads CSV and TSV: finds the delimiter, the header and the column that holds the text."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from sayso.files.escaping import from_cell
from sayso.files.findings import (
    BadLine,
    Note,
    NotNotes,
    Remarks,
    in_context,
    is_current_note,
    labelled_cells,
    tidy,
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

_BOOKKEEPING = re.compile(r"\b(?:id|uuid|no|row|index|date|time|timestamp|created|updated)\b")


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
    if sum(name in TEXT_COLUMNS or name == header.name for name in names) > 1:
        remarks.warnings.append(
            f"several columns could hold the text: took column {header.column + 1}, "
            f"{header.name!r}; --column names another"
        )
    is_own = OWN_COLUMNS.issubset(names)
    subject = None if column else _subject_column(header)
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
        if is_own:
            if is_current_note(dict(zip(names, row, strict=False)), line, remarks):
                yield Note(line, from_cell(text))
            continue
        if subject == header.column:
            text = labelled_cells(labels, row) if header.width > 1 else text
        elif subject is not None:
            text = ": ".join(dict.fromkeys(filter(None, (tidy(row[subject]), tidy(text)))))
        yield Note(line, in_context([title], tidy(text)))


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
    missing = repr(column) if column else "text, content, memory, note, title or name"
    raise NotNotes(
        f"no header in the first {HEAD_LINES} lines has a column named {missing}: "
        "name the column with --column, or take each line as a note with --format text"
    )


def _header_with(wanted: Sequence[str], head: list[str], is_named: bool) -> _Header | None:
    header: _Header | None = None
    for candidate in _candidates(head, wanted):
        # A row of data, such as `7,note,milk`, gives itself away by its numbers and dates.
        if not is_named and any(re.fullmatch(r"\d[\d tz]*", name) for name in candidate.names):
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
