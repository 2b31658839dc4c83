"""A message as a row of words, each of which remembers where it stood."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property

from sayso.language.tokens import WORD, fold_character
from sayso.language.wording import table, word_set

_PAUSE = re.compile(r"[,;:.!?\n…—–？。，]|\s-|-\s")
_FULL_STOP = re.compile(r"[;.!?\n？。]")
_QUESTION_MARK = re.compile("[?？؟]")
_LEFT_OVER = re.compile(r"[,;:.!?…—]*\s*(?:[-–—:]+\s+)?")
_INTRODUCTION = re.compile(r"\s*(?::|[-–—]+\s)")
_CLOSING_MARK = re.compile(r"\s?[-–—:!?]+(?=\s?$)")
_NUMERO = re.compile(r"\b[Nn]o\.\d")
_DOTTED = re.compile(r"\b[^\W\d]\.[^\W\d]$")
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "«": "»", "„": "“", "`": "`"}
_OPENING_QUOTE = re.compile(rf"(?<!\w)[{''.join(_QUOTES)}]")
_CLOSING_QUOTE = {opener: re.compile(rf"{closer}(?!\w)") for opener, closer in _QUOTES.items()}

_KEYBOARD = table("words")["keyboard"].split()
_NEXT_KEYS = {
    letter: row[max(at - 1, 0) : at + 2] for row in _KEYBOARD for at, letter in enumerate(row)
}
_ORDINAL_ENDINGS = tuple(word_set("ordinal_endings"))
_TITLES = word_set("titles")
_ROOMY = 6
"""A shorter word with one wrong letter is too often another word: "save", "sage"."""


def _slips(word: str) -> Iterator[str]:
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield from (head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:])
        if len(word) >= _ROOMY:
            yield from (head + near + tail for near in _NEXT_KEYS.get(letter, ""))


_RESPELT: dict[str, str] = (
    {slip: word for word in sorted(word_set("often_mistyped")) for slip in _slips(word)}
    | {slip: word for word, slips in table("words")["spellings"].items() for slip in slips.split()}
    | {word: word for word in word_set("never_respelt")}
)


def key(word: str) -> str:
    """The form in which a word is looked up. People leave out accents and apostrophes."""
    word = word.casefold().replace("’", "'")
    if not word.isascii():
        word = "".join(fold_character(it) if it.isalpha() else it for it in word)
    return _RESPELT.get(word) or word.replace("'", "")


def plain_figure(word: str) -> str:
    """So that "9th" is found in "May 9"."""
    return word[:-2] if word[:-2].isdecimal() and word.endswith(_ORDINAL_ENDINGS) else word


def first_key(text: str) -> str:
    return key(word[0]) if (word := WORD.search(text)) else ""


class Words:
    """Punctuation is kept between the words, since dictated text has none."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._found = list(WORD.finditer(text))
        self.keys = [key(word[0]) for word in self._found]
        for found in _NUMERO.finditer(text):
            self.keys[bisect(self._found, found.start(), key=re.Match.start) - 1] = "number"
        self._punctuated = _PAUSE.search(text) is not None
        self._has_quotes = _OPENING_QUOTE.search(text) is not None

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, at: int) -> str:
        """The key at a place. Beyond either end it is empty, so rules may look ahead freely."""
        return self.keys[at] if 0 <= at < len(self.keys) else ""

    def offset(self, at: int) -> int:
        return self._found[at].start() if at < len(self.keys) else len(self.text)

    def before(self, at: int) -> str:
        """Whatever stands between a word and the one before it."""
        return self.text[self.end_of(at - 1) : self.offset(at)]

    def pause(self, at: int) -> bool:
        """Whether a clause may end just before this word."""
        return at >= len(self.keys) or (self._punctuated and at in self._pauses)

    def full_stop(self, at: int) -> bool:
        return at >= len(self.keys) or _FULL_STOP.search(self.before(at)) is not None

    def ends_as_a_question(self) -> bool:
        return _QUESTION_MARK.search(self.text, self.end_of(len(self.keys) - 1)) is not None

    def start_of_text(self, at: int) -> int:
        """The offset of a word, with any sign or quote that opens it."""
        end = self.end_of(at - 1)
        return left_over.end() if at and (left_over := _LEFT_OVER.match(self.text, end)) else end

    def said(self, start: int, end: int | None = None) -> str:
        """The person's own text for a run of words, less the punctuation that set it off."""
        last = end is None or end >= len(self.keys)
        text = self.text[self.start_of_text(start) : None if last else self.offset(end or 0)]
        return text.strip() if last else text.strip().rstrip(" \t\r\n,;:-–—")

    def exactly(self, start: int, end: int) -> str:
        """As `said`, less whatever is set apart after the last word, such as an emoji."""
        text = self.said(start, end)
        trailing = self.before(end).strip()
        apart = self.before(end)[:1].isspace() and text.endswith(trailing)
        return text.removesuffix(trailing).rstrip() if apart else text

    def closing_mark(self, end: int) -> str:
        """What closes a run of words, if it says more than a comma or a full stop does."""
        return mark[0] if (mark := _CLOSING_MARK.search(self.before(end)[-4:])) else ""

    def introduces(self, at: int) -> bool:
        """Whether a colon or a dash stands before this word."""
        return _INTRODUCTION.match(self.before(at)) is not None

    def may_end(self, at: int) -> bool:
        """Whether text may be cut before this word: not inside "mon-01", nor inside quotes."""
        if at >= len(self.keys):
            return True
        gap = self.before(at)
        if gap in ("", "-", "_", ".") and "/" not in (self[at - 1], self[at]):
            return False
        return not (self._has_quotes and self._quoted.get(at, -1) == self._quoted.get(at - 1))

    def has(self, keys: list[str]) -> bool:
        return f" {' '.join(map(plain_figure, keys))} " in self._spaced

    def quoted(self, at: int) -> bool:
        return self._has_quotes and at in self._quoted

    def unquoted_keys(self) -> list[str]:
        """The keys, with an empty one for each word in quotes."""
        if not self._has_quotes:
            return self.keys
        return ["" if at in self._quoted else word for at, word in enumerate(self.keys)]

    def quotations(self, at: int) -> Iterator[tuple[str, int]]:
        """What a quote that opens before this word may hold, and the place of the next word."""
        if not self._has_quotes:
            return
        opening = _OPENING_QUOTE.search(self.text, self.end_of(at - 1), self.offset(at))
        if opening is None:
            return
        outermost = unquote(self.text[opening.start() :])
        if closing := _CLOSING_QUOTE[opening[0]].search(self.text, opening.end()):
            text = self.text[opening.end() : closing.start()].strip()
            # A closing quote left over shows that this one was part of the text.
            paired = opening[0] != '"' or self.text.count('"', closing.end()) % 2 == 0
            end = bisect(self._found, closing.start(), key=lambda word: word.start())
            if text and paired and (end < len(self.keys) or not outermost):
                yield text, end
        if outermost:
            yield outermost, len(self.keys)

    @cached_property
    def _spaced(self) -> str:
        return f" {' '.join(map(plain_figure, self.keys))} "

    @cached_property
    def _pauses(self) -> set[int]:
        starts = [word.start() for word in self._found]
        marks = (mark.start() for mark in _PAUSE.finditer(self.text))
        # The colon of "4:30" is inside a word.
        pauses = {at for mark in marks if mark >= self.end_of((at := bisect(starts, mark)) - 1)}
        return {at for at in pauses if self[at - 1] not in _TITLES or self.before(at) != ". "}

    @cached_property
    def _quoted(self) -> dict[int, int]:
        """For each word in quotes, where they close."""
        inside: dict[int, int] = {}
        never_closed: set[str] = set()
        offset = at = 0
        while opening := _OPENING_QUOTE.search(self.text, offset):
            offset = opening.end()
            if opening[0] in never_closed:
                continue
            closing = _CLOSING_QUOTE[opening[0]].search(self.text, offset)
            if closing is None:
                never_closed.add(opening[0])
                continue
            offset = closing.end()
            while self.offset(at) < closing.start():
                if self.offset(at) > opening.start():
                    inside[at] = offset
                at += 1
        return inside

    def end_of(self, at: int) -> int:
        return self._found[min(at, len(self.keys) - 1)].end() if at >= 0 and self.keys else 0


def unquote(text: str) -> str | None:
    """What stands between the outermost quotes, if they enclose the whole text."""
    text = text.rstrip(" .!?,")
    if len(text) >= 2 and _QUOTES.get(text[0]) == text[-1]:
        return text[1:-1].strip()
    return None


def bare(text: str) -> str:
    """Less the punctuation that ends the sentence around it. "4 p.m." keeps its own."""
    trimmed = text.rstrip(" .!?,;")
    return f"{trimmed}." if trimmed != text and _DOTTED.search(trimmed[-4:]) else trimmed
