"""Turns a file's bytes into lines of text, whichever way it was saved."""

import codecs
import io
from collections.abc import Generator, Iterator
from functools import partial
from itertools import chain
from typing import IO

import chardet

from sayso.errors import SaysoError
from sayso.files.findings import BadLine
from sayso.schemas import limits

SAMPLE_BYTES = 1 << 23
LINE_CHARS = 1 << 18
CERTAIN = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
"""Any other is a guess, and often wrong for a line or two."""

# No decoder gives half a surrogate pair, so one marks where decoding failed, and the line is known.
_FAULT = "\udfff"
codecs.register_error("sayso-mark", lambda error: (_FAULT, error.end))

Pieces = Iterator[tuple[int, str]]
"""Lines with their numbers and endings. One over `LINE_CHARS` comes in several pieces."""


def encoding_of(file: IO[bytes]) -> str:
    sample = file.read(SAMPLE_BYTES)
    file.seek(0)
    found = chardet.detect(
        sample,
        max_bytes=SAMPLE_BYTES,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        compat_names=False,
    )["encoding"]
    # It names none for text with control characters. ASCII may go on as UTF-8 past the sample.
    return "utf-8" if found in (None, "ascii") else found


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
