"""Reads plain text, a note to a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

from sayso.files.decoding import unmarked
from sayso.files.findings import CONTEXT_CHARS, Note, in_context

_ITEM = re.compile(r"(?:[-*+•◦▪‣–]|(?P<number>\d{1,9})[.)])(?:\s+|$)")
_RULE = re.compile(r"([-*_=])(?:\s*\1){2,}")
_END = (Note(0, ""), False)


def read_text(lines: Iterable[str], title: str = "") -> Iterator[Note]:
    lead_in = ""
    for (note, is_item), (_, item_follows) in pairwise(chain(_entries(lines), [_END])):
        if not is_item:
            leads_in = item_follows and note.text.endswith(":") and len(note.text) <= CONTEXT_CHARS
            lead_in = note.text if leads_in else ""
        if is_item or not lead_in:
            yield Note(note.line, in_context((title, lead_in), note.text))


def _entries(lines: Iterable[str]) -> Iterator[tuple[Note, bool]]:
    """Each line that has words, less its mark, and whether it is an item of a list."""
    counted = 0
    for number, line in enumerate(lines, 1):
        text, is_item = unmarked(line.strip()).strip(), False
        if _RULE.fullmatch(text):
            continue
        if item := _ITEM.match(text):
            # "28. Juni" opens with a date, not with its place in a list.
            place = int(item["number"] or counted)
            if place in (1, counted, counted + 1):
                text, counted, is_item = text[item.end() :], place, True
        if text:
            yield Note(number, text), is_item
