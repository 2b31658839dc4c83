"""Reads the JSON of other memories: ChatGPT, Claude, mem0, OpenMemory, the MCP memory server."""

import re
from collections.abc import Iterator
from typing import Any

from sayso.files.chatgpt import Memories
from sayso.files.decoding import Pieces
from sayso.files.findings import BadLine, Note, NotNotes, Remarks, exported_note, tidy
from sayso.files.json_records import COLLECTIONS, Found, json_records
from sayso.files.outline import read_markdown, title_of
from sayso.files.writers import EXPORT_TYPE, EXPORT_VERSION

MEM0_PAGE = 20
CLAUDES_FIELDS = {"conversationsmemory", "projectmemories", "memoryfiles"}
_UUID = re.compile(r"[0-9a-f]{8}-[-0-9a-f]{27}")

Record = dict[str, Any]


class RecordReader:
    """One for a whole import, since the pages of an export may be in several files."""

    def __init__(self, remarks: Remarks) -> None:
        self._remarks = remarks
        self._rows = 0
        self._rows_in_all = 0
        self._has_next_page = False
        self.chatgpt = Memories()

    def read(self, pieces: Pieces, file: str) -> Iterator[Note]:
        for found in json_records(pieces):
            for note in self._notes(found, file):
                yield Note(found.line, note) if isinstance(note, str) else note

    def warnings(self) -> Iterator[str]:
        if (missing := self._rows_in_all - self._rows) > 0:
            yield (
                f"this has {self._rows} of {self._rows_in_all} memories, so {missing} are missing: "
                "export the other pages too"
            )
        elif self._has_next_page and not self._rows_in_all:
            yield "this is one page of several, so some are missing: export the other pages too"
        elif self._rows == MEM0_PAGE and not self._rows_in_all:
            yield (
                f"exactly {MEM0_PAGE} memories is mem0's default page, so some may be missing: "
                "export again with a higher limit"
            )

    def _notes(self, found: Found, file: str) -> Iterator[str | Note]:
        line, under, record = found
        if isinstance(record, str):
            yield tidy(record)
            return
        if not isinstance(record, dict):
            raise NotNotes(f"line {line}: a record should be a JSON object or a string")
        declared = str(record.get("type")).strip().lower()
        if under in ("mapping", "chatmessages"):
            self.chatgpt.add(record.get("message"), file, line)
        elif declared == EXPORT_TYPE:
            _check_version(record, line)
        elif "displaynumber" in record:
            yield from exported_note(record, line, self._remarks)
        elif "memory" in record:
            yield from self._row(record, "memory", line)
        elif declared == "entity" or "observations" in record:
            yield from self._observations(record, line)
        elif declared == "relation" or "relationtype" in record:
            yield _relation(record, line, "from", "relationType", "to")
        elif "relationship" in record:
            # mem0's graph, which has called the far end by both names.
            far_end = "target" if "target" in record else "destination"
            yield _relation(record, line, "source", "relationship", far_end)
        elif "content" in record and (under == "memories" or "state" in record):
            yield from self._row(record, "content", line)
        elif CLAUDES_FIELDS & record.keys():
            yield from self._claudes_memories(record, line)
        elif "datafiles" in record or "exporturl" in record:
            raise NotNotes(
                "this is the manifest of a Claude export, which only links to its ZIP files: "
                "download the one with your memories from its export_url, and import that ZIP"
            )
        elif any(record.get(name) == [] for name in COLLECTIONS):
            self._note_paging(record)
        else:
            raise NotNotes(
                f"line {line}: this is not a record of ChatGPT, Claude, mem0, OpenMemory, "
                "the MCP memory server or a Sayso export"
            )

    def _row(self, record: Record, field: str, line: int) -> Iterator[str]:
        """A memory of mem0 or of OpenMemory, whose exports keep what was put away."""
        self._rows += 1
        state = "deleted" if record.get("deletedat") else str(record.get("state")).strip().lower()
        if state in ("deleted", "archived"):
            self._remarks.skipped[f"{state} memories"] += 1
        else:
            yield "" if record[field] is None else tidy(_string(record, field, line))

    def _note_paging(self, page: Record) -> None:
        self._has_next_page |= bool(page.get("next"))
        in_all = str(page.get("count", page.get("total")))
        if in_all.isdecimal() and page.keys() & {"results", "memories", "items"}:
            self._rows_in_all = max(self._rows_in_all, int(in_all[:18]))

    def _claudes_memories(self, record: Record, line: int) -> Iterator[Note]:
        for title, document in _claudes_documents(record, line):
            if not isinstance(document, str):
                raise BadLine(line, "one of Claude's memories is not a string")
            try:
                for note in read_markdown(tidy(document).split("\n"), self._remarks, title):
                    yield note._replace(line=line)
            except BadLine as fault:
                raise BadLine(line, f"in one of Claude's memories, {fault}") from None

    def _observations(self, record: Record, line: int) -> Iterator[str]:
        name = _name(record, "name", line)
        observations = _list(record, "observations", line)
        if not observations:
            self._remarks.skipped["entities with no observation"] += 1
        for observation in observations:
            if not isinstance(observation, str):
                raise BadLine(line, "an observation is not a string")
            yield f"{name}: {tidy(observation)}" if observation.strip() else ""


def _claudes_documents(record: Record, line: int) -> Iterator[tuple[str, object]]:
    """Each is Markdown, and comes with its title if it has one."""
    for field in ("conversationsmemory", "projectmemories"):
        match record.get(field):
            case dict(by_project):
                for project, document in by_project.items():
                    yield "" if _UUID.fullmatch(project) else project, document or ""
            case list(documents):
                yield from (("", document) for document in documents)
            case document:
                yield "", document or ""
    for file in _list(record, "memoryfiles", line):
        fields = file if isinstance(file, dict) else {}
        yield title_of(str(fields.get("path") or "")), fields.get("content")


def _relation(record: Record, line: int, *fields: str) -> str:
    subject, verb, target = (_name(record, field, line) for field in fields)
    return f"{subject} {verb.replace('_', ' ')} {target}"


def _check_version(record: Record, line: int) -> None:
    if record.get("version") not in (EXPORT_VERSION, str(EXPORT_VERSION)):
        raise BadLine(
            line, f"this export is not of format version {EXPORT_VERSION}: upgrade Sayso to read it"
        )


def _string(record: Record, field: str, line: int) -> str:
    value = record.get(field.lower())
    if not isinstance(value, str):
        raise BadLine(line, f'"{field}" is missing or is not a string')
    return value


def _name(record: Record, field: str, line: int) -> str:
    if name := tidy(_string(record, field, line)):
        return name
    raise BadLine(line, f'"{field}" is empty')


def _list(record: Record, field: str, line: int) -> list[Any]:
    value = record.get(field)
    if value is not None and not isinstance(value, list):
        raise BadLine(line, f'"{field}" is not a list')
    return value or []
