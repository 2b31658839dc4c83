"""Reads plain text, a note to a line, and Markdown, a note to a list item or paragraph.

A line at a time, since Markdown libraries want the whole document in memory.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from sayso.transfer.escaping import from_markdown
from sayso.transfer.findings import BadLine, Note, Remarks, tidy

_ITEM = re.compile(r"(?:[-*+•◦▪‣–]|(?P<number>\d{1,9})[.)])(?:\s+|$)(?:\[[ xX]\](?:\s+|$))?")
_HEADING = re.compile(r"#{1,6}(?:\s|$)")
_RULE = re.compile(r"([-*_=])(?:\s*\1){2,}")
# Under a heading, or under a table's header.
_UNDERLINE = re.compile(r"={2,}|-{2,}|(?=.*\|)(?=.*-)[-:|\s]+")
_FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_QUOTE = re.compile(r"(?:>\s*)+")
_PROPERTY = re.compile(r"[\w-]+:(?:\s|$)")
FRONT_MATTER_LINES = 100

Lines = Iterator[tuple[int, str]]


def read_text(lines: Iterable[str]) -> Iterator[Note]:
    counted = 0
    for number, line in enumerate(lines, 1):
        text = _bare(line)
        if _RULE.fullmatch(text):
            continue
        if item := _ITEM.match(text):
            # "28. Juni" opens with a date, not with its place in a list.
            place = int(item["number"] or counted)
            if place in (1, counted, counted + 1):
                text, counted = text[item.end() :], place
        if text:
            yield Note(number, text)


@dataclass
class _Block:
    """A list item or a paragraph, which the next line may continue."""

    line: int
    parts: list[str]
    is_item: bool


def read_markdown(lines: Iterable[str], remarks: Remarks) -> Iterator[Note]:
    numbered = _after_front_matter(enumerate(lines, 1), remarks)
    block: _Block | None = None
    for number, line in numbered:
        text = _bare(line)
        if quote := _QUOTE.match(text):
            text = text[quote.end() :]
        if block and not block.is_item and _UNDERLINE.fullmatch(text):
            remarks.skipped["headings"] += 1
            block = None
            continue
        if block and _continues(block, line, text):
            block.parts.append(text)
            continue
        yield from _note_of(block)
        block = None
        if fence := _FENCE.match(text):
            yield Note(number, _code(fence[0], number, numbered))
        elif text.startswith("<!--"):
            block = _after_comment(number, chain([(number, text)], numbered))
        elif _HEADING.match(text):
            remarks.skipped["headings"] += 1
        elif text and not _RULE.fullmatch(text):
            item = _ITEM.match(text)
            block = _Block(number, [text[item.end() :] if item else text], is_item=bool(item))
    yield from _note_of(block)


def _bare(line: str) -> str:
    # Files that were joined have a byte-order mark mid-way, and DOS ends one with Ctrl-Z.
    return line.strip().strip("\ufeff\x1a").strip()


def _continues(block: _Block, line: str, text: str) -> bool:
    if not text or text.startswith(("<!--", "|")) or _RULE.fullmatch(text):
        return False
    if _ITEM.match(text) or _HEADING.match(text) or _FENCE.match(text):
        return False
    # Wrapped text is indented under its item, or goes on in mid-sentence. Any other line is a note
    # of its own, as the person who wrote one under another meant it.
    return (block.is_item and line[0].isspace()) or text[0].islower()


def _note_of(block: _Block | None) -> Iterator[Note]:
    if block and (text := " ".join(block.parts).strip()):
        if text.startswith("|"):
            text = text.strip("| ")
        yield Note(block.line, from_markdown(text))


def _code(fence: str, opened_at: int, numbered: Lines) -> str:
    inside: list[str] = []
    for _, line in numbered:
        if line.strip().startswith(fence):
            return tidy("".join(inside))
        inside.append(line)
    raise BadLine(opened_at, f"this code block is never closed with {fence}")


def _after_comment(opened_at: int, numbered: Lines) -> _Block:
    for number, line in numbered:
        if "-->" in line:
            return _Block(number, [line.partition("-->")[2]], is_item=True)
    raise BadLine(opened_at, "this comment is never closed with -->")


def _after_front_matter(numbered: Lines, remarks: Remarks) -> Lines:
    head = list(islice(numbered, FRONT_MATTER_LINES))
    texts = [_bare(line) for _, line in head]
    if texts[:1] == ["---"] and "---" in texts[1:] and _PROPERTY.match(texts[1]):
        remarks.skipped["front matter"] += 1
        del head[: texts.index("---", 1) + 1]
    return chain(head, numbered)
