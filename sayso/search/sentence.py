"""A text as the rules see it: its words in order, and which of them are names or values."""

import re
from functools import cached_property
from typing import Literal, NamedTuple

from sayso.search import english
from sayso.search.terms import fold, query_words, stem

READ_CHARS = 600

Kind = Literal["date", "time", "number"]

_EDGES = "\"'“”‘’`()[]{}<>,;:.!?*"
_TIME = re.compile(r"\d\d?(?:[:.]\d\d)?[ap]m|\d\d?:\d\d|noon|midnight", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?/\d\d?(?:/\d+)?|\d\d?(?:st|nd|rd|th)")
_QUANTITY = re.compile(r"\W?[\d,]+(?:\.\d+)?[a-z%]{1,3}|(?:19|20)\d\d", re.IGNORECASE)
_POSSESSIVE = re.compile(r"['’]s$")
_NEGATED = re.compile(r"n['’]t\b", re.IGNORECASE)


class Word(NamedTuple):
    """What stands between two spaces."""

    written: str
    folded: str
    stems: frozenset[str]
    """None for a word too common to be searched, and several for "OPS-4127"."""
    kind: Kind | None
    opens: bool
    """Whether it is the first of a sentence, so that its capital means nothing."""

    @property
    def tells(self) -> bool:
        return bool(self.stems) and self.folded not in english.LIGHT

    @property
    def capital(self) -> bool:
        return self.written[0].isupper() and self.tells and not self.kind

    @property
    def name(self) -> bool:
        return self.capital and not self.opens and not self.written.isupper()

    @property
    def owner(self) -> bool:
        return bool(_POSSESSIVE.search(self.written)) and self.tells

    @property
    def identifier(self) -> bool:
        """A code, an address or a name in a program, which means only what it is exactly."""
        if self.kind == "number":
            coded = len(self.written) > 3 and any(map(str.isdigit, self.written))
            return coded and not _QUANTITY.fullmatch(self.written)
        return "_" in self.written


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text[:READ_CHARS]

    @cached_property
    def words(self) -> list[Word]:
        words, opens = [], True
        for piece in self.text.split():
            if written := piece.strip(_EDGES):
                folded = " ".join(fold(written).split())
                stems = frozenset(map(stem, query_words(written)))
                words.append(Word(written, folded, stems, _kind(written, folded), opens))
            opens = piece[-1] in ".!?:"
        return words

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset().union(*(word.stems for word in self.words))

    @cached_property
    def plain(self) -> frozenset[str]:
        return frozenset(word.folded for word in self.words)

    @cached_property
    def values(self) -> list[str]:
        """With their signs: -450 is not 450."""
        return [value_of(word) for word in self.words if word.kind]

    @cached_property
    def months(self) -> frozenset[str]:
        """By their first three letters."""
        dates = (word.folded for word in self.words if word.kind == "date")
        return frozenset(date[:3] for date in dates if date in english.MONTHS)

    @cached_property
    def negated(self) -> bool:
        return bool(self.plain & english.NEGATIONS or _NEGATED.search(self.text))

    def kinds(self) -> set[Kind]:
        return {word.kind for word in self.words if word.kind}

    def lacks(self, word: Word) -> bool:
        return not word.stems <= self.stems

    def opens_like(self, other: "Sentence") -> bool:
        """With the same two words, of which the second tells: "Dad takes", but not "Dad is"."""
        ours, theirs = ([word.stems for word in each.words[:2]] for each in (self, other))
        return ours == theirs and all(ours[1:])

    def before(self, word: Word) -> Word | None:
        """What stands just before this word, or another form of it, in the same sentence."""
        for earlier, later in zip(self.words, self.words[1:], strict=False):
            if later.stems == word.stems and not later.opens:
                return earlier
        return None

    def after(self, word: Word) -> Word | None:
        pairs = zip(self.words, self.words[1:], strict=False)
        return next((later for earlier, later in pairs if earlier.stems == word.stems), None)


def value_of(word: Word) -> str:
    return word.written.lower().removesuffix("s")


def _kind(written: str, folded: str) -> Kind | None:
    if _TIME.fullmatch(written):
        return "time"
    if folded in english.DAYS or folded in english.MONTHS or _DATE.fullmatch(written):
        return "date" if written != "may" else None
    if folded in english.NUMBERS or any(map(str.isdigit, written)):
        return "number"
    return None
