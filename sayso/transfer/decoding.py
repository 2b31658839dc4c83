"""Turns a file's bytes into text, whichever way it was saved."""

import codecs
import io
import re
from typing import BinaryIO, TextIO

from sayso.errors import SaysoError
from sayso.transfer.findings import BadLine, Remarks

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
NOT_TEXT = {
    b"PK\x03\x04": "a spreadsheet, document or ZIP archive",
    b"\xd0\xcf\x11\xe0": "an Excel or Word file",
    b"%PDF-": "a PDF",
    b"{\\rtf": "an RTF document",
    b"\x1f\x8b": "a compressed file",
    b"SQLite format": "a database",
}
NAME_IT = "save it as UTF-8, or name its encoding with --encoding"
CHUNK = 1 << 16

# Western languages have an accent here and there. A run of them is another script, misread.
_OTHER_SCRIPT = re.compile(r"[^\W\x00-\x7f]{4}|[^\x00-\x7f\s]{6}")
# A capital with an accent, then a symbol: how UTF-8 looks when it is read as Windows-1252.
_STRAY_UTF8 = re.compile("[ÂÃ][\xa0-\xbf]|â€")
# No Western word has one of these inside it: they are the accents of Mac Roman, DOS or Polish.
_OTHER_ACCENTS = re.compile(r"[a-z][‚ƒ„†‡ˆ‰ŠŒŽŸ¤¥¹³¿¸][a-z]|[a-z][ŠŒŽŸƒ]")


def open_text(file: BinaryIO, encoding: str | None, remarks: Remarks) -> TextIO:
    """The whole file is known to decode. Lines keep their endings."""
    head = file.read(4096)
    for signature, what in NOT_TEXT.items():
        if head.startswith(signature):
            raise SaysoError(f"this is {what}, not text: save it as CSV or plain text")
    declared = _known(encoding) if encoding else _evident(head)
    chosen = declared or "utf-8"
    if (line := _first_undecodable_line(file, chosen)) is not None:
        chosen = "cp1252"
        if declared or _first_undecodable_line(file, chosen) or not _looks_western(file):
            raise BadLine(line, f"this is not {declared or 'UTF-8'} text: {NAME_IT}")
        remarks.warnings.append(
            f"line {line} is not UTF-8, so the file was read as Windows-1252; "
            "--encoding names another"
        )
    file.seek(0)
    text = io.TextIOWrapper(file, chosen, newline="")
    _skip_mark(text)
    return text


def _known(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except LookupError:
        raise SaysoError(f"{encoding!r} is not an encoding: try utf-8, cp1252 or cp1251") from None


def _evident(head: bytes) -> str | None:
    for mark, encoding in MARKS:
        if head.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows as a zero in every other byte of spaces, digits and Latin letters.
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 8 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _first_undecodable_line(file: BinaryIO, encoding: str) -> int | None:
    file.seek(0)
    decoder = codecs.getincrementaldecoder(encoding)()
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line = 1
    while True:
        chunk, state = file.read(CHUNK), decoder.getstate()
        try:
            line += newlines.decode(decoder.decode(chunk, final=not chunk)).count("\n")
        except UnicodeError:
            decoder.setstate(state)
            return line + newlines.decode(_up_to_fault(decoder, chunk), final=True).count("\n")
        if not chunk:
            return None


def _up_to_fault(decoder: codecs.IncrementalDecoder, chunk: bytes) -> str:
    decoded = []
    for byte in chunk:
        try:
            decoded.append(decoder.decode(bytes([byte])))
        except UnicodeError:
            break
    return "".join(decoded)


def _looks_western(file: BinaryIO) -> bool:
    file.seek(0)
    while chunk := file.read(CHUNK).decode("cp1252"):
        if any(sign.search(chunk) for sign in (_OTHER_SCRIPT, _STRAY_UTF8, _OTHER_ACCENTS)):
            return False
    return True


def _skip_mark(text: TextIO) -> None:
    """A codec leaves the mark in when it is named with its byte order, or the mark is doubled."""
    start = text.tell()
    while text.read(1) == "\ufeff":
        start = text.tell()
    text.seek(start)
