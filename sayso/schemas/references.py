"""References, which stand for people's words in all that is stored about a turn.

This is a stored format: what a reference names, and how each style shows it, never changes.
"""

import re
from datetime import date
from typing import Literal, NamedTuple

from sayso.schemas.base import Dated

ERASED = "[erased]"
WITHHELD = "[withheld]"
EXCERPT_CHARS = 300

# Noncharacters: no name can hold them.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
LITERAL_OPEN = f"{OPEN}t0.0.0.0{CLOSE}"
"""A reference to no row, which stands for the character that opens one."""
REFERENCE = re.compile(
    rf"{OPEN}(?P<place>[tsvf]\d{{1,18}}\.\d{{1,18}}\.\d{{1,9}})\.(?P<index>\d+)(?P<style>[qedy]?){CLOSE}"
)


class Place(NamedTuple):
    """A row that holds words: a turn (its text), a step (its `words`), a version (its content,
    its source, and then its dates), or a version's filing (`records.FILING`)."""

    table: Literal["t", "s", "v", "f"]
    engagement_id: int
    seq_or_number: int
    step_or_version: int = 0

    def reference(self, index: int = 0) -> str:
        return f"{OPEN}{self[0]}{self[1]}.{self[2]}.{self[3]}.{index}{CLOSE}"


def show(text: str, style: str) -> str:
    """Words in a style, or a reference that asks for the style."""
    if REFERENCE.fullmatch(text):
        return f"{text[:-1].rstrip('qedy')}{style}{CLOSE}"
    return styled(text, style)


def show_day(day: Dated) -> str:
    return show(day.words, "d") if REFERENCE.fullmatch(day.words) else styled_day(day)


def styled(text: str, style: str) -> str:
    if style == "y":
        return in_full(date.fromisoformat(text))
    if style == "q":
        return "\n    ".join(text.splitlines())
    line = " ".join(text.splitlines())
    return line if len(line) <= EXCERPT_CHARS else line[: EXCERPT_CHARS - 1] + "…"


def styled_day(day: Dated) -> str:
    return f"{styled(day.words, 'e')} ({in_full(day.date)})"


def in_full(day: date) -> str:
    return f"{day.day} {day:%B} {day.year}"
