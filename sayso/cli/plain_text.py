"""Keeps people's text from acting on a terminal."""

import re
import sys

# Control characters but for tab and newline, and those that reorder or break the line around them.
_ACTIVE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """The text with each character that a terminal would obey spelled out, as in `\\x1b`."""
    text = _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    # So is one that the locale cannot print.
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def one_line(text: str) -> str:
    """For a list, where a note's second line could pass for another entry."""
    return inert(text).replace("\n", "\\n")
