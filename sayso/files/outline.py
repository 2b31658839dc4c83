"""Reads Markdown so that each note carries what stands over it: "Never: Commit to main"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import PurePosixPath

from sayso.errors import SaysoError
from sayso.files.asides import front_matter, without_asides
from sayso.files.blocks import Block, parse
from sayso.files.decoding import unmarked
from sayso.files.escaping import from_markdown
from sayso.files.findings import CONTEXT_CHARS, Note, Remarks, in_context
from sayso.files.writers import MARKDOWN_MARK

MARKDOWN_CHARS = 32_000_000
MARKDOWN_LINES = 2_000_000
LABEL_WORDS = 3
INDEX_TITLE = "MEMORY"
"""Claude Code's memory folder lists its files in MEMORY.md."""

_END = Block("rule", 0)
_EMPHASISED = re.compile(r"(\*\*|__|\*|_)([^*_]+?):?\1:?")
_POINTS_AHEAD = re.compile(r"\b(?:following|these|below)\b|[^.!?]$", re.IGNORECASE)
_INDEX_ENTRY = re.compile(r"\s*[-*+] +\[[^\]]*\]\([^):]+\.md\)")
_REASON = re.compile(r"\**(?:Why|How to apply)\**:")
_CHECKBOX = re.compile(r"\[.\]")
_NOTIONS_ID = re.compile(r" [0-9a-f]{32}(?:_all)?$")


def title_of(path: str) -> str:
    """What a file's name says about its notes."""
    file = PurePosixPath(path)
    is_front_page = file.stem.lower() in ("readme", "index") and file.parent.name
    return _NOTIONS_ID.sub("", file.parent.name if is_front_page else file.stem)


def read_markdown(source: Iterable[str], remarks: Remarks, title: str = "") -> Iterator[Note]:
    lines = _all_of(source)
    if next((line.strip() for line in lines if line.strip()), "") == MARKDOWN_MARK:
        return _read_export(lines, remarks)
    properties, taken = front_matter(lines)
    if taken:
        remarks.skipped["front matter"] += 1
        lines[:taken] = [""] * taken
    if title == INDEX_TITLE:
        title = ""
        for index, line in enumerate(lines):
            if _INDEX_ENTRY.match(line):
                remarks.skipped["index entries"] += 1
                lines[index] = ""
    is_memory = {"name", "description"} <= properties.keys()
    if is_memory and not any(map(str.strip, lines)):
        lines[0] = properties["description"]
    title = properties["name"] if is_memory else title
    blocks = parse(without_asides(lines, remarks))
    return _notes(_with_reasons(blocks) if is_memory else blocks, (title,), remarks)


def _all_of(source: Iterable[str]) -> list[str]:
    lines: list[str] = []
    size = 0
    for line in source:
        size += len(line)
        if size > MARKDOWN_CHARS or len(lines) == MARKDOWN_LINES:
            raise SaysoError(
                f"Markdown may have {MARKDOWN_CHARS:,} characters in {MARKDOWN_LINES:,} lines: "
                "split the file"
            )
        lines.append(unmarked(line))
    return lines


def _read_export(lines: list[str], remarks: Remarks) -> Iterator[Note]:
    """The headings of Sayso's own export are no part of its notes."""
    lines = ["" if line.strip() == MARKDOWN_MARK else line for line in lines]
    return _notes((block for block in parse(lines) if block.kind != "heading"), (), remarks)


def _with_reasons(blocks: Iterable[Block]) -> Iterator[Block]:
    """Claude Code follows a memory with why and when it holds, which mean nothing by themselves."""
    kept: list[Block] = []
    for block in blocks:
        if kept and kept[-1].kind == block.kind == "text" and _REASON.match(block.text):
            kept[-1] = Block("text", kept[-1].line, f"{kept[-1].text} {block.text}")
        else:
            kept.append(block)
    return iter(kept)


def _notes(blocks: Iterable[Block], over: Sequence[str], remarks: Remarks) -> Iterator[Note]:
    headings: dict[int, str] = {}
    lead_in: tuple[str, ...] = ()
    for block, following in pairwise(chain(_less_idle_rules(blocks), [_END])):
        level = _heading_level(block, following)
        if level and (following is _END or 0 < following.level <= level):
            # It heads nothing. If it says something, it is a note.
            headings = {above: text for above, text in headings.items() if above < level}
            if len(block.text.split()) <= LABEL_WORDS:
                remarks.skipped["headings with nothing under them"] += 1
                continue
        elif level:
            headings = {above: text for above, text in headings.items() if above < level}
            headings[level], lead_in = _label(block.text), ()
            continue
        context = (*over, *headings.values(), *lead_in)
        leads_in = block.kind == "text" and _leads_into(block.text, following)
        governed = following if leads_in else next(iter(block.children), None)
        if block.kind == "rule":
            headings = {level: text for level, text in headings.items() if level <= 6}
        elif block.kind == "code":
            yield Note(block.line, in_context(context, block.text))
        elif block.text and not (governed and _is_only_a_label(block.text, governed)):
            text = block.text.strip("| ") if block.text.startswith("|") else block.text
            yield Note(block.line, in_context(context, from_markdown(text)))
        if block.children:
            yield from _notes(block.children, (*context, _label(block.text)), remarks)
        if leads_in:
            lead_in = (*lead_in[-1:], _label(block.text))
        elif not (block.kind == following.kind and block.kind in ("item", "row")):
            lead_in = ()


def _less_idle_rules(blocks: Iterable[Block]) -> Iterator[Block]:
    """A rule straight under a heading divides nothing."""
    for above, block in pairwise(chain([_END], blocks)):
        if (above.kind, block.kind) != ("heading", "rule"):
            yield block


def _heading_level(block: Block, following: Block) -> int:
    """A few words in bold or italics on a line of their own serve as the lowest headings."""
    emphasised = _EMPHASISED.fullmatch(block.text) if block.kind == "text" else None
    if not emphasised or following.kind in ("heading", "rule"):
        return block.level
    mark, words = emphasised.groups()
    if len(words.split()) > LABEL_WORDS + 1 or words.endswith((".", "!")):
        return 0
    # With its like straight after it, it heads nothing, and is a note.
    alike = _EMPHASISED.fullmatch(following.text) if following.kind == "text" else None
    return 0 if alike and len(alike[1]) >= len(mark) else 9 - len(mark)


def _leads_into(text: str, following: Block) -> bool:
    if following.kind in ("heading", "rule"):
        return False
    return _ends_in_colon(text) or (following.kind != "text" and bool(_POINTS_AHEAD.search(text)))


def _is_only_a_label(text: str, governed: Block) -> bool:
    """Such words are carried by what they govern, and would mean nothing as a note of their own."""
    if len(text) > CONTEXT_CHARS or not (governed.text or governed.children):
        return False
    if _ends_in_colon(text) or governed.kind == "code":
        return True
    return len(text.split()) <= LABEL_WORDS and not _CHECKBOX.match(text)


def _ends_in_colon(text: str) -> bool:
    return text.rstrip("*_").endswith((":", "："))


def _label(text: str) -> str:
    emphasised = _EMPHASISED.fullmatch(text)
    words = from_markdown(emphasised[2] if emphasised else text)
    # "# CLAUDE.md" names the file, and says nothing of the notes.
    return "" if re.fullmatch(r"\w+\.md", words) else words
