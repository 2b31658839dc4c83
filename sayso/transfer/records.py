"""Reads the JSON of the MCP memory server, of mem0 and of Sayso's own export."""

from collections.abc import Iterator
from typing import Any, TextIO

from sayso.transfer.findings import BadLine, Note, Remarks, is_current_note, tidy
from sayso.transfer.json_stream import JsonStream
from sayso.transfer.writers import EXPORT_TYPE, EXPORT_VERSION

MEM0_PAGE = 20
LISTS = ("results", "memories", "entities", "relations", "assertions")
"""The fields under which a document may keep its records."""

Record = dict[str, Any]


def read_json(file: TextIO, remarks: Remarks) -> Iterator[Note]:
    reader = _Reader(remarks)
    for line, value in JsonStream(file):
        for text in reader.texts(value, line):
            yield Note(line, text)
    if reader.mem0_rows == MEM0_PAGE:
        remarks.warnings.append(
            f"exactly {MEM0_PAGE} memories is mem0's default page, so some may be missing: "
            "export again with a higher limit"
        )


class _Reader:
    def __init__(self, remarks: Remarks) -> None:
        self._remarks = remarks
        self.mem0_rows = 0

    def texts(self, value: Any, line: int) -> Iterator[str]:
        if isinstance(value, str):
            yield tidy(value)
            return
        if not isinstance(value, dict):
            raise BadLine(line, "a record should be a JSON object or a string")
        record = {key.lower().replace("_", ""): field for key, field in value.items()}
        declared = str(record.get("type")).strip().lower()
        if declared == EXPORT_TYPE:
            _check_version(record, line)
        elif "displaynumber" in record:
            if is_current_note(record.get("kind"), record.get("state"), line, self._remarks):
                yield _string(record, "content", line)
        elif "memory" in record:
            self.mem0_rows += 1
            yield "" if record["memory"] is None else tidy(_string(record, "memory", line))
        elif declared == "entity" or "observations" in record:
            yield from self._observations(record, line)
        elif declared == "relation" or "relationtype" in record:
            yield _relation(record, line, "from", "relationType", "to")
        elif "relationship" in record:
            # mem0's graph, which has called the far end by both names.
            far_end = "target" if "target" in record else "destination"
            yield _relation(record, line, "source", "relationship", far_end)
        elif any(isinstance(record.get(name), list) for name in LISTS):
            for name in LISTS:
                for member in _list(record, name, line):
                    yield from self.texts(member, line)
        else:
            raise BadLine(
                line, "this is not a record of the MCP memory server, mem0 or a Sayso export"
            )

    def _observations(self, record: Record, line: int) -> Iterator[str]:
        name = _name(record, "name", line)
        observations = _list(record, "observations", line)
        if not observations:
            self._remarks.skipped["entities with no observation"] += 1
        for observation in observations:
            if not isinstance(observation, str):
                raise BadLine(line, "an observation is not a string")
            yield f"{name}: {tidy(observation)}" if observation.strip() else ""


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
