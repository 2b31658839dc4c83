"""A rules file as an import reads it, and changes to it that leave other lines as they are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from hashlib import blake2b
from itertools import takewhile

from sayso.files.findings import TOPIC_JOINT, BadLine, Note, Remarks, Span, in_context, topic_of
from sayso.files.outline import read_markdown
from sayso.markdown import escape
from sayso.schemas.unseen import visible

NO_TOPIC = "Other notes"
"""The heading over notes with no topic, which would otherwise seem to be under the last one."""

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_MARKER = re.compile(r"\ufeff?[\s>]*(?:(?:[-*+•]|\d+[.)])\s+)?")
_WORDS = re.compile(r"\s+|\S+")


def essence(text: str) -> str:
    """Two texts with the same essence are the same note."""
    return " ".join(unicodedata.normalize("NFC", visible(text)).split()).removesuffix(".")


def digest(*texts: str | None) -> str:
    return blake2b("\0".join(essence(t or "") for t in texts).encode(), digest_size=6).hexdigest()


@dataclass(frozen=True)
class Entry:
    """One note's lines."""

    own: Span
    over: tuple[Span, ...]
    topic: str | None

    @classmethod
    def of(cls, note: Note) -> "Entry":
        *over, own = (span._replace(text=visible(span.text)) for span in note.path)
        topic = topic_of(visible(note.topic or ""))
        if topic == NO_TOPIC:
            topic, over = None, [s._replace(text="") if s.text == NO_TOPIC else s for s in over]
        return cls(own, tuple(over), topic)

    @property
    def labels(self) -> list[str]:
        return [span.text for span in self.over if span.text]

    @property
    def parents(self) -> list[str]:
        """The items and lead-ins over it, such as "Do not use:"."""
        return [span.text for span in self.over if span.text and span.line and not span.kind]

    @property
    def text(self) -> str:
        return in_context(self.labels, self.own.text)

    @property
    def key(self) -> str:
        """The same on every branch, and whatever the document's title."""
        return digest(in_context((s.text for s in self.over if s.kind != "title"), self.own.text))

    def readings(self) -> list[str]:
        """The texts of the notes that it may stand for, with more or fewer of its headings."""
        most = len(self.labels) - len(self.parents)
        return [in_context(self.labels[start:], self.own.text) for start in range(most + 1)]

    def words_for(self, text: str) -> str | None:
        """A note as it would be written here. None if a parent would change its meaning."""
        parents = in_context(self.parents, "_")[:-1]
        words = less(self.labels[: len(self.labels) - len(self.parents)], text)
        return words[len(parents) :] or None if words.startswith(parents) else None


def less(headings: Iterable[str], text: str) -> str:
    """The text without the headings that it opens with."""
    for heading in headings:
        label = in_context([heading], "_")[:-1]
        if text[len(label) :].strip() and text[: len(label)].casefold() == label.casefold():
            text = text[len(label) :]
    return text


class Document:
    """Changes are gathered by line, counted from 1, and `edited` applies them."""

    def __init__(self, text: str) -> None:
        self.lines: list[str] = _LINE.findall(text)
        remarks = Remarks()
        self.entries = [Entry.of(note) for note in read_markdown(self.lines, remarks) if note.path]
        self.included = remarks.included
        self._replaced: dict[int, list[tuple[str, int]]] = {}
        self._before: dict[int, list[tuple[str, int]]] = defaultdict(list)
        self._removed: set[Entry] = set()
        self._sections: dict[str | None, list[tuple[str, int]]] = defaultdict(list)
        self._in_use: set[Span] = set()

    def children(self, parent: Entry) -> list[Entry]:
        return [e for e in self.entries if any(s.line == parent.own.line for s in e.over)]

    def remove(self, entry: Entry) -> None:
        self._removed.add(entry)
        self._drop(entry.own)
        # The rest of its paragraph may now read as one wrapped note. Blank lines keep them apart.
        start, end = entry.own.line - 1, entry.own.end - 1
        rest = [*self.lines[:start], *self.lines[end:]]
        if entry.own.kind == "text" and len(_entries(rest)) < len(self.entries) - 1:
            first = max((n for n in range(start) if not self.lines[n].strip()), default=0)
            paragraph = takewhile(
                lambda n: self.lines[n].strip(), range(first + 1, len(self.lines))
            )
            starts = {e.own.line for e in self.entries if e.own.kind == "text" and not e.parents}
            for line in starts.intersection(n + 1 for n in paragraph):
                self._before[line].append(("", 0))

    def rewrite(self, entry: Entry, text: str) -> bool:
        """In place, if it reads rightly there. Wrapping and table cells are kept if possible."""
        if (words := entry.words_for(text)) is None:
            return False
        start, end = entry.own.line - 1, entry.own.end - 1
        old = [line.rstrip("\r\n") for line in self.lines[start:end]]
        marker = _marker(old[0])
        tries = [_patched("\n".join(old), entry.own.text, words).split("\n")]
        if entry.own.kind == "code":
            tries.append([old[0], *(marker + line for line in words.split("\n")), old[-1]])
        elif entry.own.kind != "row":
            tries.append(_written(marker, words))
        for lines in tries:
            trial = [*self.lines[:start], *(f"{line}\n" for line in lines), *self.lines[end:]]
            if (entry.own.line, essence(words)) in _read(trial):
                self._drop(entry.own)
                self._replaced[entry.own.line] = [(line, 0) for line in lines]
                return True
        return False

    def add(
        self, number: int, text: str, topic: str | None, section: Sequence[Entry], after: int
    ) -> None:
        """Among a topic's entries, following the first `after` of them."""
        if not section:
            titles = (
                s.text for entry in self.entries[-1:] for s in entry.over if s.kind == "title"
            )
            words = less([*titles, *(topic or "").split(TOPIC_JOINT)], text)
            self._sections[topic] += _numbered(_written("- ", words), number)
            return
        beside = section[max(after - 1, 0)]
        if (words_here := beside.words_for(text)) is None:
            # Beside the outermost item, where no parent governs it.
            outermost = next(s for s in beside.over if s.line and not s.kind)
            words_here = less(beside.labels[: -len(beside.parents)], text)
        else:
            outermost = beside.own
        marker = _marker(self.lines[outermost.line - 1])
        family = [e.own for e in section if outermost.line in (s.line for s in (*e.over, e.own))]
        at = max(span.end for span in family) if after else outermost.line
        if marker.strip("\ufeff \t>"):
            step = sum(bool(note) for _, note in self._before[at]) + 1 if after else 0
            marker = re.sub(r"\d+", lambda n: str(int(n[0]) + step), marker.lstrip("\ufeff"))
            self._before[at] += _numbered(_written(marker, words_here), number)
            self._in_use.update(span for span in beside.over if span.line < outermost.line)
        else:
            # A list would take the paragraph before it for its lead-in.
            words = less(beside.labels[: len(beside.labels) - len(beside.parents)], text)
            at = max(entry.own.end for entry in section)
            self._before[at] += [("", 0), *_numbered(_written("", words), number), ("", 0)]
            self._in_use.update(span for span in section[-1].over if span.kind)

    def edited(self, numbers: dict[Entry, int]) -> tuple[str, dict[int, int]]:
        """The new text, and by line the numbers of the entries and of what was added."""
        staying = [entry for entry in self.entries if entry not in self._removed]
        needed = {s.line for e in staying for s in (*e.over, e.own)} | {
            s.line for s in self._in_use
        }
        # A topic whose notes are all replaced keeps its heading.
        refilled = [e for e in self._removed if e.topic and e.topic in self._sections]
        headings = {e.topic: s for e in refilled for s in e.over if s.kind}
        needed |= {s.line for e in refilled for s in e.over if s.kind}
        for span in (span for entry in self._removed for span in entry.over):
            if span.line not in needed and span.kind != "title":
                self._drop(span)
        self._open_sections(staying, headings)
        endings = (line[len(line.rstrip("\r\n")) :] for line in self.lines)
        newline = next(filter(None, endings), "\n")
        standing = {entry.own.line: numbers.get(entry, 0) for entry in staying}
        rows: list[tuple[str, int]] = []
        is_seam = False
        for at, line in enumerate([*self.lines, ""], 1):
            added = [(text + newline, number) for text, number in self._before[at]]
            own = [text + newline for text, _ in self._replaced.get(at, ())]
            kept = _numbered(own if at in self._replaced else [line], standing.get(at, 0))
            is_seam |= bool(added)
            for text, number in [*added, *kept] if line else added:
                # Where lines came or went, one blank line is enough.
                if text.strip() or not is_seam or (rows and rows[-1][0].strip()):
                    if rows and not rows[-1][0].endswith(("\n", "\r")):
                        rows[-1] = rows[-1][0] + newline, rows[-1][1]
                    rows.append((text, number))
            is_seam = not kept or (is_seam and not line.strip())
        while is_seam and rows and not rows[-1][0].strip():
            rows.pop()
        return "".join(text for text, _ in rows), {n: r[1] for n, r in enumerate(rows, 1) if r[1]}

    def _open_sections(self, staying: Sequence[Entry], headings: dict[str | None, Span]) -> None:
        """Each new topic goes under its empty heading, or else under a new one at the end."""
        tops = (next((s for s in e.over if s.kind == "heading"), None) for e in staying)
        marks = (re.match("#+", self.lines[top.line - 1]) for top in tops if top)
        hashes = min((mark[0] for mark in marks if mark), default="##")
        empty = {
            essence(line.lstrip("#")).casefold(): at
            for at, line in enumerate(self.lines, 1)
            if re.match("#+ ", line) and at not in self._replaced
            if all(span.line != at for entry in staying for span in (*entry.over, entry.own))
        }
        end = len(self.lines) + 1
        for topic, rows in sorted(self._sections.items(), key=lambda section: not section[0]):
            name = topic or NO_TOPIC
            own = headings.get(topic)
            if at := own.end - 1 if own else empty.get(essence(name).casefold()):
                self._before[at + 1][:0] = [("", 0), *rows, ("", 0)]
            elif topic or staying or len(self._sections) > 1 or empty:
                plain = [e.topic for e in _entries([f"## {name}\n", "- a"])] == [topic]
                heading = f"{hashes} {name if plain else escape(name)}"
                self._before[end] += [("", 0), (heading, 0), ("", 0), *rows]
            else:
                self._before[end] += [("", 0), *rows]

    def _drop(self, span: Span) -> None:
        self._replaced |= {at: [] for at in range(span.line, span.end)}


def _marker(line: str) -> str:
    found = _MARKER.match(line)
    return found[0] if found else ""


def _numbered(lines: Sequence[str], number: int) -> list[tuple[str, int]]:
    return [(line, 0 if index else number) for index, line in enumerate(lines)]


def _written(marker: str, words: str) -> list[str]:
    """As it is, unless Markdown would read that as something else."""
    indent = re.sub(r"[^\s>]", " ", marker)
    lines = words.strip().splitlines()
    head, colon, rest = lines[0].rpartition(": ")
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", words)))
    fenced = [fence, rest, *lines[1:], fence]
    for first, *others in (
        lines,
        *([[f"{head}:", *fenced] if colon else fenced] if lines[1:] else ()),
    ):
        # The paragraph after it shows whether it would govern what follows.
        alone = [
            ("- " if marker.strip() else "") + first,
            *(f"  {line}" for line in others),
            "",
            "Z",
        ]
        if [essence(entry.text) for entry in _entries(alone)] == [essence(words), "Z"]:
            return [marker + first, *(indent + line if line else "" for line in others)]
    escaped = escape(words + "." if words.endswith(":") and not marker else words)
    return [marker + re.sub(r"(?<!\S)[\^@]|^[•◦▪‣–]", r"\\\g<0>", escaped)]


def _patched(lines: str, old: str, new: str) -> str:
    """With only the words that differ changed."""
    before, after = _WORDS.findall(old), _WORDS.findall(new)
    for kind, start, end, new_start, new_end in SequenceMatcher(None, before, after).get_opcodes():
        gone, come = "".join(before[start:end]), "".join(after[new_start:new_end])
        if kind != "equal" and gone and "\n" not in come:
            lines = lines.replace(gone, come, 1)
    return lines


def _entries(lines: Sequence[str]) -> list[Entry]:
    try:
        return Document("".join(line.rstrip("\r\n") + "\n" for line in lines)).entries
    except BadLine:
        return []


def _read(lines: Sequence[str]) -> set[tuple[int, str]]:
    return {(entry.own.line, essence(entry.own.text)) for entry in _entries(lines)}
