"""Turns a file's bytes into lines of text, whichever way it was saved."""

import codecs
import io
import re
from collections.abc import Generator, Iterator
from functools import partial
from itertools import chain
from typing import IO

import chardet

from sayso.errors import SaysoError
from sayso.files.findings import BadLine
from sayso.schemas import limits

# Left to choose among all that it knows, chardet misreads short files, UTF-8 among them.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "cp932", "gb18030")
# These it sees in one stray NUL, or in a few accents, so each needs a sign of its own.
ONLY_WITH = {
    rb"(?:[^\0]\0){4}": ("utf-16-le", "utf-16-be"),
    rb"[\xc0-\xff]{3}": ("cp1251",),
}
LINE_CHARS = 1 << 18

# No decoder gives half a surrogate pair, so one marks where decoding failed, and the line is known.
_FAULT = "\udfff"
codecs.register_error("sayso-mark", lambda error: (_FAULT, error.end))

Pieces = Iterator[tuple[int, str]]
"""Lines with their numbers and endings. One over `LINE_CHARS` comes in several pieces."""


def encoding_of(file: IO[bytes]) -> str:
    """Judged from the first part that is not ASCII, which may come late in a long file."""
    parts = iter(partial(file.read, chardet.DEFAULT_MAX_BYTES), b"")
    head = part = next(parts, b"")
    if head.isascii():
        part = next((later for later in parts if not later.isascii()), head)
    file.seek(0)
    likely = chain(ENCODINGS, *(them for sign, them in ONLY_WITH.items() if re.search(sign, part)))
    found = chardet.detect(part, include_encodings=likely, compat_names=False)
    # It names none for text with control characters, or that opens as an image does: "BMW ...".
    return found["encoding"] or "utf-8"


def pieces(file: IO[bytes], encoding: str) -> Generator[tuple[int, str], None, None]:
    try:
        text = io.TextIOWrapper(file, encoding, errors="sayso-mark", newline="")
    except LookupError:
        raise SaysoError(f"{encoding!r} is not an encoding: try utf-8, cp1252 or cp1251") from None
    remedy = "save it as CSV or plain text in UTF-8, or name its --encoding"
    number = 1
    with text:
        try:
            # A codec leaves the mark in when it is named with its byte order.
            first = text.readline(2 * LINE_CHARS).lstrip("\ufeff")
            for piece in chain([first], iter(partial(text.readline, LINE_CHARS), "")):
                if _FAULT in piece:
                    raise UnicodeError
                if "\0" in piece:
                    raise BadLine(number, f"holds a NUL character: {remedy}")
                yield number, piece
                number += piece.endswith(("\n", "\r"))
        except UnicodeError:
            raise BadLine(number, f"this is not {encoding} text: {remedy}") from None


def whole_lines(pieces: Pieces) -> Iterator[str]:
    for number, piece in pieces:
        if len(piece) >= LINE_CHARS:
            raise BadLine(number, f"too long: a note has at most {limits.TEXT_CHARS:,} characters")
        yield piece


def unmarked(line: str) -> str:
    """Files that were joined have a byte-order mark mid-way, and DOS ends one with Ctrl-Z."""
    return line.rstrip("\r\n").strip("\ufeff\x1a")
