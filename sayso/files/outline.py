"""Reads Markdown so that each note carries what stands over it: "Never: Commit to main"."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from pathlib import PurePosixPath

from sayso.errors import SaysoError
from sayso.files.asides import without_asides
from sayso.files.blocks import Block, parse
from sayso.files.decoding import unmarked
from sayso.files.escaping import from_markdown
from sayso.files.findings import CONTEXT_CHARS, Note, Remarks, Span, in_context, topic_of
from sayso.files.front_matter import front_matter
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
_FIELD = re.compile(r"\*\*[^*]+(?::\*\*|\*\*:)")
_RELATION = re.compile(r"(\s*[-*+] +)([a-z]+(?:_[a-z]+)*)(?= \[\[)")
_BASIC_MEMORYS_HEADING = re.compile(r"(#+) +(?:Observations|Relations)\s*")
_NOTIONS_ID = re.compile(r" [0-9a-f]{32}(?:_all)?$")


def title_of(path: str) -> str:
    """What a file's name says about its notes."""
    file = PurePosixPath(path)
    is_front_page = file.stem.lower() in ("readme", "index") and file.parent.name
    return _NOTIONS_ID.sub("", file.parent.name if is_front_page else file.stem)


def read_markdown(
    source: Iterable[str], remarks: Remarks, title: str = "", file_name: str = ""
) -> Iterator[Note]:
    """Every note repeats `title`. `file_name` only says what the front matter is about."""
    lines = _all_of(source)
    if next((line.strip() for line in lines if line.strip()), "") == MARKDOWN_MARK:
        yield from _read_export(lines, remarks)
        return
    front = front_matter(lines)
    lines[: front.lines] = [""] * front.lines
    subject = front.get("title") or front.get("name") or title or title_of(file_name)
    facts = list(front.facts(subject))
    if front.lines and not (facts or front.scope()):
        remarks.skipped["front matter"] += 1
    yield from facts
    has_relations = any(map(_BASIC_MEMORYS_HEADING.fullmatch, lines))
    if (has_relations or front.get("permalink")) and any(map(_RELATION.match, lines)):
        title, lines = subject, list(map(_from_basic_memory, lines))
    if title == INDEX_TITLE:
        title = ""
        for index, line in enumerate(lines):
            if _INDEX_ENTRY.match(line):
                remarks.skipped["index entries"] += 1
                lines[index] = ""
    is_memory = {"name", "description"} <= front.properties.keys()
    if is_memory and not any(map(str.strip, lines)):
        lines[0] = front.get("description")
    over = Span(front.get("name") if is_memory else title), Span(front.scope())
    lines = without_asides(lines, remarks)
    blocks = _with_reasons(parse(lines)) if is_memory else parse(lines)
    yield from _notes(blocks, over, remarks, "title" if _top_headings(lines) < 2 else "heading")


def _from_basic_memory(line: str) -> str:
    """Its two headings say nothing of a note, and `part_of [[Garden]]` is about the file."""
    if heading := _BASIC_MEMORYS_HEADING.fullmatch(line):
        return heading[1]
    relation = _RELATION.match(line)
    return relation[0].replace("_", " ") + line[relation.end() :] if relation else line


def _top_headings(lines: Iterable[str]) -> int:
    count, in_code = 0, False
    for line in lines:
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        count += line.startswith("# ") and not in_code
    return count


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
    """The headings of Sayso's own export are no part of its notes. The third level is topics."""
    topic = None
    for block in parse(["" if line.strip() == MARKDOWN_MARK else line for line in lines]):
        if block.kind == "heading":
            topic = topic_of(from_markdown(block.text)) if block.level > 2 else None
        else:
            yield from (note._replace(topic=topic) for note in _notes([block], (), remarks))


def _with_reasons(blocks: Iterable[Block]) -> Iterator[Block]:
    """Claude Code follows a memory with why and when it holds, which mean nothing by themselves."""
    kept: list[Block] = []
    for block in blocks:
        if kept and kept[-1].kind == block.kind == "text" and _REASON.match(block.text):
            line, text = kept[-1].line, f"{kept[-1].text} {block.text}"
            kept[-1] = Block("text", line, text, lines=block.line + block.lines - line)
        else:
            kept.append(block)
    return iter(kept)


def _notes(
    blocks: Iterable[Block], over: Sequence[Span], remarks: Remarks, top: str = ""
) -> Iterator[Note]:
    """`top` is what a first-level heading is. Inside an item or a quote, no heading is a topic."""
    headings: dict[int, Span] = {}
    lead_in: tuple[Span, ...] = ()
    for block, following in pairwise(chain(_less_idle_rules(blocks), [_END])):
        if level := _heading_level(block, following):
            headings = {above: span for above, span in headings.items() if above < level}
            if not (following is _END or 0 < following.level <= level):
                kind = top if level == 1 else top and "heading"
                headings[level], lead_in = _label(block, kind), ()
                continue
            # It heads nothing. If it says something, it is a note.
            if len(block.text.split()) <= LABEL_WORDS:
                remarks.skipped["headings with nothing under them"] += 1
                continue
        context = (*over, *headings.values(), *lead_in)
        leads_in = block.kind == "text" and _leads_into(block.text, following)
        governed = following if leads_in else next(iter(block.children), None)
        if block.kind == "code":
            yield _note(context, block, block.text)
        elif block.text and not (governed and _is_only_a_label(block.text, governed)):
            text = block.text.strip("| ") if block.text.startswith("|") else block.text
            yield _note(context, block, from_markdown(text))
        if block.children:
            yield from _notes(block.children, (*context, _label(block)), remarks)
        if leads_in:
            lead_in = (*lead_in[-1:], _label(block))
        elif not (block.kind == following.kind and block.kind in ("item", "row")):
            # A bold heading goes on over paragraphs, and ends with any other block.
            is_prose = block.kind == "text" and not _is_field_after_prose(block, following)
            if block.kind == "rule":
                headings = {level: span for level, span in headings.items() if level <= 6}
            elif not (is_prose or lead_in) and max(headings, default=0) > 6:
                headings.popitem()
            lead_in = ()


def _is_field_after_prose(block: Block, following: Block) -> bool:
    return bool(_FIELD.match(following.text)) and not _FIELD.match(block.text)


def _note(context: Sequence[Span], block: Block, text: str) -> Note:
    """Its topic is the headings over it. The document's title serves only if there is no other."""
    headings = [span.text for span in context if span.kind == "heading"]
    titles = [span.text for span in context if span.kind == "title"]
    return Note(
        block.line,
        in_context((span.text for span in context), text),
        topic_of(*headings) or topic_of(*titles),
        path=(*context, Span(text, block.kind, block.line, block.line + block.lines)),
    )


def _less_idle_rules(blocks: Iterable[Block]) -> Iterator[Block]:
    """A rule straight under a heading divides nothing."""
    for above, block in pairwise(chain([_END], blocks)):
        if (above.kind, block.kind) != ("heading", "rule"):
            yield block


def _heading_level(block: Block, following: Block) -> int:
    """A few words in bold or italics on a line of their own serve as the lowest headings."""
    emphasised = _EMPHASISED.fullmatch(block.text) if block.kind == "text" else None
    if not emphasised or _ends_in_colon(block.text) or following.kind in ("heading", "rule"):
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


def _label(block: Block, kind: str = "") -> Span:
    emphasised = _EMPHASISED.fullmatch(block.text)
    words = from_markdown(emphasised[2] if emphasised else block.text)
    # "# CLAUDE.md" names the file, and says nothing of the notes.
    words = "" if re.fullmatch(r"\w+\.md", words) else words
    return Span(words, kind, block.line, block.line + block.lines)
