"""Parses Markdown into the few kinds of block that matter to a note."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from sayso.files.findings import BadLine, labelled_cells
from sayso.files.wrapping import unwrapped

WINDOW_LINES = 2_000
"""A parsed line takes a few kilobytes, so a long file is parsed a window at a time."""
BLOCK_LINES = 64_000
DEEPEST = 100

# Indented lines and lines among HTML tags are people's notes far more often than they are code.
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": DEEPEST})
    .enable("table")
    .disable(["code", "reference", "inline", "text_join"])
)
_LISTS = ("bullet_list", "ordered_list")
_PROSE_FENCES = ("", "text", "txt", "plaintext", "markdown", "md")
_LISTED = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")
_INDENTED = re.compile(r"(?:> ?)*+\s")
_CALLOUT = re.compile(r"\[!(\w+)\][-+]?\s*(.*)")
_BULLET = re.compile(r"^([ \t]*)(?:[•◦▪‣–]\s|[-*+]\xa0)")
# "[2026-03-05] - Prefers tea", or a sentence with none of the signs of code.
_REMEMBERED = re.compile(
    r"\[[^\]]+\]:? +\S.*|\d{4}-\d\d-\d\d\W.*|[A-Z][a-z']*(?: [^\s{}=|<>]+){2,}"
)
_CELL_BORDER = re.compile(r"(?<!\\)\|")

Kind = Literal["heading", "text", "item", "row", "quote", "code", "rule"]


@dataclass(frozen=True)
class Block:
    kind: Kind
    line: int
    text: str = ""
    level: int = 0
    children: tuple["Block", ...] = ()
    lines: int = 1
    """How many its own text takes, without its children."""


def parse(lines: Sequence[str], first_line: int = 1) -> Iterator[Block]:
    start, size = 0, WINDOW_LINES
    while start < len(lines):
        window = _Window(lines[start : start + size], first_line + start)
        nodes = window.nodes()
        done = size
        # So long a paragraph is notes written one to a line, and can be cut anywhere.
        is_run_of_lines = size == BLOCK_LINES and nodes and nodes[-1].type == "paragraph"
        if nodes and start + size < len(lines) and not is_run_of_lines:
            # The last may go on past the window, so the next window starts with it.
            done = _span(nodes.pop())[0]
        yield from window.blocks(nodes)
        start, size = start + done, WINDOW_LINES if done else size * 2
        if size > BLOCK_LINES:
            raise BadLine(first_line + start, f"one block of more than {BLOCK_LINES:,} lines")


class _Window:
    def __init__(self, lines: Sequence[str], first_line: int) -> None:
        self._lines = lines
        self._first_line = first_line

    def nodes(self) -> list[SyntaxTreeNode]:
        tokens = _PARSER.parse("\n".join(_BULLET.sub(r"\1- ", line) for line in self._lines))
        for token in tokens:
            # Past its limit the parser drops text without a word.
            if token.level >= DEEPEST - 1 and token.map:
                raise BadLine(self._first_line + token.map[0], "this is nested too deeply")
        return [
            member
            for node in SyntaxTreeNode(tokens).children
            for member in (node.children if node.type in _LISTS else [node])
        ]

    def blocks(self, nodes: Iterable[SyntaxTreeNode]) -> Iterator[Block]:
        for node in nodes:
            line = self._first_line + _span(node)[0]
            match node.type:
                case "heading":
                    *above, title = node.children[0].content.split("\n")
                    # A rule under a run of lines is seldom meant to make a heading of them all.
                    if above:
                        yield from self._paragraph(node, [*above, title])
                    else:
                        yield Block("heading", line, title, int(node.tag[1]), lines=_length(node))
                case "paragraph":
                    yield from self._paragraph(node, node.children[0].content.split("\n"))
                case "list_item":
                    yield from self._item(node, line)
                case "blockquote":
                    yield Block("quote", line, children=tuple(self.blocks(node.children)))
                case "table":
                    yield from self._rows(node)
                case "fence":
                    yield from self._fenced(node, line)
                case "hr":
                    yield Block("rule", line)
                case _:
                    yield from self.blocks(node.children)

    def _item(self, node: SyntaxTreeNode, line: int) -> Iterator[Block]:
        if not node.children or node.children[0].type != "paragraph":
            yield Block("item", line, children=tuple(self.blocks(node.children)))
            return
        # A line that follows an item without going on from it is a note of its own.
        first, *others = list(self.blocks(node.children[:1])) or [Block("text", line)]
        under = (*first.children, *self.blocks(node.children[1:]))
        yield Block("item", line, first.text, children=under, lines=first.lines)
        yield from others

    def _paragraph(self, node: SyntaxTreeNode, lines: list[str]) -> Iterator[Block]:
        start = _span(node)[0]
        in_item = node.parent is not None and node.parent.type == "list_item"
        hanging = [
            in_item and bool(_INDENTED.match(line)) for line in self._lines[slice(*_span(node))]
        ]
        if callout := _CALLOUT.match(lines[0]):
            title = ": ".join(filter(None, callout.groups()))
            # It heads the rest of its quote, if there is any.
            kind: Kind = "heading" if lines[1:] or node.next_sibling else "text"
            yield Block(kind, self._first_line + start, title, level=int(kind == "heading"))
            start, lines, hanging = start + 1, lines[1:] or [""], hanging[1:]
        blocks = [
            Block("text", self._first_line + start + offset, text, lines=length)
            for offset, length, text in unwrapped(lines, hanging)
            if text
        ]
        # "Never:" governs the lines under it, as far as the next such line.
        while blocks:
            block = blocks.pop(0)
            if block.text.endswith(":"):
                ends = (n for n, later in enumerate(blocks) if later.text.endswith(":"))
                if governed := next(ends, len(blocks)):
                    block = replace(block, kind="item", children=tuple(blocks[:governed]))
                    del blocks[:governed]
            yield block

    def _rows(self, table: SyntaxTreeNode) -> Iterator[Block]:
        headers = [cell.children[0].content for cell in table.children[0].children[0].children]
        start, end = _span(table)
        if end - start == 2:
            yield Block("text", self._first_line + start, " | ".join(headers))
        # From the lines themselves, since the parser drops a row's cells past the last header.
        for number in range(start + 2, end):
            row = self._lines[number].lstrip("> \t").rstrip()
            if "|" not in row:
                yield Block("text", self._first_line + number, row)
                continue
            cells = _CELL_BORDER.split(row.removeprefix("|"), len(headers) - 1)
            cells[-1] = re.sub(r"(?<!\\)\|$", "", cells[-1])
            text = labelled_cells(headers, [cell.replace(r"\|", "|") for cell in cells])
            yield Block("row", self._first_line + number, text)

    def _fenced(self, fence: SyntaxTreeNode, line: int) -> Iterator[Block]:
        start, end = _span(fence)
        if fence.level == 0 and (end - start < 2 or fence.markup not in self._lines[end - 1]):
            raise BadLine(line, f"this code block is never closed with {fence.markup}")
        lines = fence.content.split("\n")
        filled = {line + 1 + n: text for n, text in enumerate(lines) if text.strip()}
        # An assistant that is asked for all that it remembers often answers in a code block.
        if fence.info.strip().lower() in _PROSE_FENCES:
            entries = [text for text in filled.values() if not text.startswith(("#", " ", "**"))]
            if 2 * sum(bool(_LISTED.match(text)) for text in entries) >= max(len(entries), 1):
                yield from parse(lines, line + 1)
                return
            remembered = sum(bool(_REMEMBERED.fullmatch(text.strip())) for text in entries)
            if remembered > max(1, len(entries) / 2):
                listed = [f"- {t}" if _REMEMBERED.fullmatch(t.strip()) else t for t in lines]
                yield from parse(listed, line + 1)
                return
        yield Block("code", line, fence.content.strip(), lines=end - start)


def _length(node: SyntaxTreeNode) -> int:
    return len(range(*_span(node)))


def _span(node: SyntaxTreeNode) -> tuple[int, int]:
    return node.map or (0, 0)
