"""Takes JSON apart a record at a time, with the line that each starts on."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import ijson  # type: ignore[import-untyped]

from sayso.files.decoding import Pieces
from sayso.files.findings import BadLine

COLLECTIONS = {
    *("results", "memories", "items", "entities", "relations", "assertions"),
    *("conversations", "mapping", "chatmessages"),
}
"""The fields under which a document keeps its records. These are never held in memory whole."""
RECORD_CHARS = 8_000_000

# What joining files, DOS, or pasting from a chat leaves between records.
_DEBRIS = re.compile(r"^\ufeff+|\x1a\s*$|^\s*```[a-z]*\s*$")
# Python writes these for a score that is no number. They are not JSON.
_NO_NUMBER = re.compile(r'(?<=[^\\]": )(?:NaN|-?Infinity)\b')
# ijson would turn half a surrogate pair into "?", or fail on a message that is not even wanted.
_HALF_PAIR = re.compile(
    r"(\\\\|\\ud[89ab]..\\ud[c-f]..)|(?<=.{6})\\ud[c-f]..|\\ud[89ab]..(?=.{6}|\")", re.IGNORECASE
)


class Found(NamedTuple):
    line: int
    under: str
    """The collection that it is a member of, if any."""
    value: Any
    """An object's field names are in lower case, less underscores. Its collections come first,
    and are then left empty."""


def json_records(pieces: Pieces) -> Iterator[Found]:
    walk = _Walk(pieces)
    try:
        for event, value in walk.events:
            yield from walk.records(event, value, "")
    except (ijson.JSONError, ArithmeticError, ValueError) as error:
        # Only the first line: the rest quotes the file.
        cause = str(error).partition("\n")[0].rpartition("error: ")[2].rstrip(".")
        cause = "the file ends too soon" if "EOF" in cause else cause
        raise BadLine(walk.line, f"not valid JSON: {cause}") from None
    except RecursionError:
        raise BadLine(walk.line, "JSON too deep to read") from None


class _Walk:
    def __init__(self, pieces: Pieces) -> None:
        self.line = 1
        self.events = self._parse(pieces)
        self._record_chars = 0

    def _parse(self, pieces: Pieces) -> Iterator[tuple[str, Any]]:
        events = ijson.sendable_list()
        parser = ijson.basic_parse_coro(events, multiple_values=True)
        is_blank = True
        for self.line, piece in _strict(pieces):
            is_blank = is_blank and piece.isspace()
            self._record_chars += len(piece)
            if self._record_chars > RECORD_CHARS:
                raise BadLine(self.line, f"a record of more than {RECORD_CHARS:,} characters")
            parser.send(piece.encode())
            yield from events
            events.clear()
        if not is_blank:
            parser.close()
        yield from events

    def records(self, event: str, value: Any, under: str) -> Iterator[Found]:
        line = self.line
        if event == "start_array":
            for member in self._until("end_array"):
                yield from self.records(*member, under)
            return
        if event == "start_map":
            value = {}
            for _, key in self._until("end_map"):
                yield from self._field(value, key.lower().replace("_", ""), under)
        self._record_chars = 0
        yield Found(line, under, value)

    def _field(self, record: dict[str, Any], name: str, under: str) -> Iterator[Found]:
        event, value = next(self.events)
        is_document = under in ("", "conversations") and "memory" not in record
        if is_document and name == "mapping" and event == "start_map":
            for _ in self._until("end_map"):
                yield from self.records(*next(self.events), name)
            record[name] = []
        elif is_document and name in COLLECTIONS and event == "start_array":
            yield from self.records(event, value, name)
            record[name] = []
        else:
            record[name] = self._whole(event, value)

    def _whole(self, event: str, value: Any) -> Any:
        if event == "start_array":
            return [self._whole(*member) for member in self._until("end_array")]
        if event == "start_map":
            return {key: self._whole(*next(self.events)) for _, key in self._until("end_map")}
        return value

    def _until(self, end: str) -> Iterator[tuple[str, Any]]:
        return iter(self.events.__next__, (end, None))


def _strict(pieces: Pieces) -> Pieces:
    """Mends what people's JSON files often have and ijson does not take."""
    comma = ""
    for line, piece in pieces:
        piece = _NO_NUMBER.sub("null", _DEBRIS.sub("", piece))
        piece = _HALF_PAIR.sub(lambda found: found[1] or r"\u0000", piece)
        if not piece or (piece.isspace() and piece[-1] in "\r\n" and comma):
            continue
        # A comma at a line's end waits for the next line, which may close the array instead.
        piece = piece if piece.lstrip().startswith("]") else comma + piece
        comma = "," if piece[-1] in "\r\n" and piece.rstrip().endswith(",") else ""
        yield line, piece.rstrip()[:-1] + "\n" if comma else piece
