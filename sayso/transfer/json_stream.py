"""Takes JSON apart a record at a time: JSON Lines, one array, or `{"results": [...]}`.

The standard decoder does the parsing. This finds where records start, and on which line, which
streaming libraries do not tell.
"""

import io
import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from sayso.transfer.findings import BadLine

CHUNK = 1 << 16
LOOKAHEAD = 256

# With the marks that joining files, DOS, or pasting from a chat leaves between records.
_SPACE = re.compile(r"(?:[\s\ufeff\x1a]+|```[a-z]*)*")
_RESULTS = re.compile(r'\{\s*"results"\s*:\s*\[')
_DECODER = json.JSONDecoder()


class JsonStream:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._newlines = io.IncrementalNewlineDecoder(None, translate=True)
        self._buffer = ""
        self._at = 0
        self._line = 1

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        while first := self._peek():
            if first == "[":
                self._advance(self._at + 1)
                yield from self._elements()
            elif opening := _RESULTS.match(self._buffer, self._at):
                self._advance(opening.end())
                yield from self._elements()
                # What is left of the object is read as if its results had been empty.
                self._buffer, self._at = '{"results":[]' + self._buffer[self._at :], 0
                yield self._value()
            else:
                yield self._value()

    def _elements(self) -> Iterator[tuple[int, Any]]:
        while self._peek() != "]":
            yield self._value()
            following = self._peek()
            if following == ",":
                self._advance(self._at + 1)
            elif following != "]":
                cause = "a comma or ] is missing" if following else "the file ends too soon"
                raise BadLine(self._line, f"not valid JSON: {cause}")
        self._advance(self._at + 1)

    def _value(self) -> tuple[int, Any]:
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                at_end = len(self._buffer) - error.pos < LOOKAHEAD
                if (at_end or error.msg.startswith("Unterminated")) and self._fill():
                    continue
                line = self._line + self._buffer.count("\n", self._at, error.pos)
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                if not self._buffer[error.pos :].strip():
                    line, cause = self._line, "the file ends too soon"
                raise BadLine(line, f"not valid JSON: {cause[0].lower()}{cause[1:]}") from None
            except (RecursionError, ValueError):
                raise BadLine(self._line, "JSON too deep, or a number too long, to read") from None
            line = self._line
            self._advance(end)
            return line, value

    def _peek(self) -> str:
        """The next character that is not space, or "" at the end."""
        while True:
            if space := _SPACE.match(self._buffer, self._at):
                self._advance(space.end())
            if len(self._buffer) - self._at >= LOOKAHEAD or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def _advance(self, to: int) -> None:
        self._line += self._buffer.count("\n", self._at, to)
        self._at = to

    def _fill(self) -> bool:
        # Doubling keeps the work on one long record linear.
        more = self._file.read(max(CHUNK, len(self._buffer) - self._at))
        if more:
            self._buffer, self._at = self._buffer[self._at :] + self._newlines.decode(more), 0
        return bool(more)
