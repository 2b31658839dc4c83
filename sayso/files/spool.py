"""Reads and checks a whole file or folder before any of it is used, keeping its notes on disk."""

import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO

from sayso.errors import SaysoError
from sayso.files.decoding import CERTAIN, Pieces, encoding_of, pieces, whole_lines
from sayso.files.files import STDIN, File, files_at, included_by, on_disk
from sayso.files.findings import BadLine, Note, NotNotes, Remarks, Sourced
from sayso.files.formats import format_of
from sayso.files.lists import read_text
from sayso.files.outline import read_markdown, title_of
from sayso.files.records import RecordReader
from sayso.files.tables import read_table
from sayso.schemas import limits
from sayso.schemas.unseen import split_off

MOST_NOTES = 1_000_000
HEAD_CHARS = 4096


@dataclass(frozen=True)
class Source:
    path: Path
    format: str | None = None
    column: str | None = None
    encoding: str | None = None
    name: str | None = None
    """What the file is called, if `path` is only a copy of it."""


@dataclass(frozen=True)
class Spool:
    """Notes that the server will take. Can be gone through more than once."""

    count: int
    remarks: Remarks
    file: IO[str]

    def __iter__(self) -> Iterator[Sourced]:
        self.file.seek(0)
        return (Sourced(*json.loads(line)) for line in self.file)


@contextmanager
def spooled(source: Source) -> Iterator[Spool]:
    with tempfile.TemporaryFile("w+", encoding="ascii") as file:
        reading = _Reading(source, file)
        try:
            reading.read()
        except OSError as error:
            raise SaysoError(f"{reading.place}: {error.strerror or error}") from None
        except (zipfile.BadZipFile, zlib.error, EOFError):
            raise SaysoError(
                f"{reading.place}: the ZIP is damaged. Nothing was imported."
            ) from None
        except SaysoError as error:
            raise SaysoError(f"{reading.place}: {error}. Nothing was imported.") from None
        if not reading.count and not reading.remarks.skipped:
            raise SaysoError(f"{reading.place}: there are no notes in it")
        yield Spool(reading.count, reading.remarks, file)


class _Reading:
    def __init__(self, source: Source, spool: IO[str]) -> None:
        self.count = 0
        self.remarks = Remarks()
        self.place = source.name or ("standard input" if source.path == STDIN else str(source.path))
        """What is being read, for an error to name."""
        self._source = source
        self._spool = spool
        self._records = RecordReader(self.remarks)
        self._hidden: dict[str, list[str]] = {}
        """By kind of hidden character, the notes that had it."""

    def read(self) -> None:
        whole, path = self.place, self._source.path
        name = whole if self._source.name or path == STDIN else path.name.strip(".")
        with files_at(path, name or path.resolve().name, self.remarks) as files:
            seen = {file.path.resolve() for file in files if file.path}
            for file in files:
                self.place = (
                    whole if file is files[0] and not file.is_member else _printable(file.name)
                )
                before = self.count
                try:
                    self._take(file)
                except NotNotes as fault:
                    if not file.is_member or self.count > before:
                        raise
                    self.remarks.warnings.append(f"{self.place} was left out: {fault}")
                    self.remarks.skipped["other files"] += 1
                files += self._included(file, seen)
        self.place = whole
        for name, note in self._records.chatgpt.remembered(self.remarks):
            self._keep(note, name)
        self.remarks.warnings += self._records.warnings()
        for kind, places in self._hidden.items():
            more = f" and {len(places) - 5:,} more" if places[5:] else ""
            self.remarks.warnings.append(
                f"hidden characters, which no screen shows, were left out: {kind}, "
                f"in {', '.join(places[:5])}{more}"
            )

    def _included(self, file: File, seen: set[Path]) -> Iterator[File]:
        names, self.remarks.included = dict.fromkeys(self.remarks.included), []
        # An upload must never name the server's files.
        beside = None if self._source.name else file.path
        for name, path in included_by(beside, names) if beside else dict.fromkeys(names).items():
            if path is None:
                self.remarks.skipped["@files"] += 1
                self.remarks.warnings.append(
                    f"@{name} was not followed: only a file on disk in the same project is. "
                    "Import it by itself"
                )
            elif path not in seen:
                seen.add(path)
                shown = os.path.normpath(Path(file.name).parent / name)
                yield on_disk(path, shown, file.is_member)

    def _take(self, file: File) -> None:
        name = _printable(file.name)
        with file.open() as raw:
            encoding = self._source.encoding or encoding_of(raw)
            if not self._source.encoding and encoding not in CERTAIN:
                self.remarks.warnings.append(
                    f"{name} is not UTF-8, so it was read as {encoding}; --encoding names another"
                )
            with closing(pieces(raw, encoding)) as text:
                for note in self._notes(name, title_of(name) if file.is_member else "", text):
                    self._keep(note, name)

    def _notes(self, name: str, title: str, text: Pieces) -> Iterator[Note]:
        head, size = [], 0
        while size < HEAD_CHARS and (piece := next(text, None)):
            head.append(piece)
            size += len(piece[1])
        text, column = chain(head, text), self._source.column
        opening = "".join(piece for _, piece in head)[:HEAD_CHARS]
        found = self._source.format or format_of(name, opening)
        match "csv" if column and not (title or self._source.format) else found:
            case "json":
                return self._records.read(text, name)
            case "csv":
                return read_table(whole_lines(text), column, self.remarks, title)
            case "markdown":
                return read_markdown(
                    whole_lines(text), self.remarks, title, name if "." in name else ""
                )
            case _:
                return read_text(whole_lines(text), title)

    def _keep(self, note: Note, file: str) -> None:
        source = f"{file}:{note.line}"[-limits.SOURCE_CHARS :]
        (text, hidden), (topic, in_topic) = split_off(note.text), split_off(note.topic or "")
        for kind in dict.fromkeys(hidden + in_topic):
            self._hidden.setdefault(kind, []).append(source)
        if not text.strip():
            self.remarks.skipped["entries with no text"] += 1
            return
        if "\0" in text + topic or text + topic != _printable(text + topic):
            raise BadLine(note.line, "holds half of a surrogate pair, or a NUL character")
        if len(note.text) > limits.TEXT_CHARS:
            raise BadLine(
                note.line,
                f"a note of {len(note.text):,} characters; the limit is {limits.TEXT_CHARS:,}",
            )
        if self.count == MOST_NOTES:
            raise BadLine(note.line, f"more than {MOST_NOTES:,} notes: import a part at a time")
        self._spool.write(
            json.dumps([text, source, topic.strip() or None, note.place, note.until, note.about_me])
            + "\n"
        )
        self.count += 1


def _printable(name: str) -> str:
    """A file's name need not be UTF-8."""
    return name.encode(errors="replace").decode()
