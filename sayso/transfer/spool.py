"""Reads and checks a whole file before any of it is used, keeping its notes on disk."""

import json
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, BinaryIO, TextIO

from sayso.errors import SaysoError
from sayso.schemas import limits
from sayso.transfer.decoding import open_text
from sayso.transfer.findings import BadLine, Note, Remarks
from sayso.transfer.formats import format_of
from sayso.transfer.lists import read_markdown, read_text
from sayso.transfer.records import read_json
from sayso.transfer.tables import read_table

STDIN = Path("-")


@dataclass(frozen=True)
class Source:
    path: Path
    format: str | None = None
    column: str | None = None
    encoding: str | None = None


@dataclass(frozen=True)
class Spool:
    """Notes that the server will take. Can be gone through more than once."""

    count: int
    remarks: Remarks
    file: IO[str]

    def __iter__(self) -> Iterator[str]:
        self.file.seek(0)
        return map(json.loads, self.file)


@contextmanager
def spooled(source: Source) -> Iterator[Spool]:
    remarks, count = Remarks(), 0
    name = "standard input" if source.path == STDIN else source.path
    with tempfile.TemporaryFile("w+", encoding="ascii") as file:
        try:
            with _seekable(source.path) as raw, open_text(raw, source.encoding, remarks) as text:
                for note in _notes(text, source, remarks):
                    if not note.text.strip():
                        remarks.skipped["entries with no text"] += 1
                        continue
                    _check(note)
                    file.write(json.dumps(note.text) + "\n")
                    count += 1
        except OSError as error:
            raise SaysoError(f"{name}: {error.strerror}") from None
        except SaysoError as error:
            raise SaysoError(f"{name}: {error}. Nothing was imported.") from None
        if not count and not remarks.skipped:
            raise SaysoError(f"{name}: there are no notes in it")
        yield Spool(count, remarks, file)


@contextmanager
def _seekable(path: Path) -> Iterator[BinaryIO]:
    """Telling the encoding takes a pass of its own, which a pipe does not allow."""
    with ExitStack() as stack:
        file = sys.stdin.buffer if path == STDIN else stack.enter_context(path.open("rb"))
        if path == STDIN or not file.seekable():
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(file, copy)
            copy.seek(0)
            file = copy
        yield file


def _notes(text: TextIO, source: Source, remarks: Remarks) -> Iterator[Note]:
    start = text.tell()
    head = text.read(4096)
    text.seek(start)
    match source.format or ("csv" if source.column else format_of(source.path, head)):
        case "json":
            return read_json(text, remarks)
        case "csv":
            return read_table(text, source.column, remarks)
        case "markdown":
            return read_markdown(text, remarks)
        case _:
            return read_text(text)


def _check(note: Note) -> None:
    if "\0" in note.text:
        raise BadLine(note.line, "holds a NUL character; if the file is text, name its --encoding")
    if len(note.text) > limits.TEXT_CHARS:
        raise BadLine(
            note.line,
            f"a note of {len(note.text):,} characters; the limit is {limits.TEXT_CHARS:,}",
        )
    try:
        note.text.encode()
    except UnicodeEncodeError:
        raise BadLine(note.line, "holds half of a surrogate pair") from None
