"""A text as the rules see it: its words in order, and which of them are names or values."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from sayso.language.dates import in_the_past
from sayso.language.tokens import fold, stem
from sayso.search import english
from sayso.search.terms import in_english, is_common_abroad, query_words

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
    def kin(self) -> bool:
        return self.folded in english.KIN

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
        words: list[Word] = []
        opens = True
        for piece in self.text.split():
            if written := piece.strip(_EDGES):
                folded, stems, kind = _read(written)
                if not self.english and is_common_abroad(folded):
                    stems = frozenset()
                words.append(Word(written, folded, stems, kind, opens))
            opens = piece[-1] in ".!?:"
        # The 20 of "February 20" is a date.
        months = {at for at, word in enumerate(words) if word.folded in english.MONTHS}
        return [
            word._replace(kind="date")
            if word.kind and months & {at - 1, at + 1} and word.written.isdecimal()
            else word
            for at, word in enumerate(words)
        ]

    @cached_property
    def english(self) -> bool:
        return in_english(self.text)

    @cached_property
    def telling(self) -> frozenset[str]:
        """The stems of the words that name something, values aside."""
        return frozenset().union(*(w.stems for w in self.words if w.tells and not w.kind))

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
    def negated(self) -> bool:
        return bool(self.plain & english.NEGATIONS or _NEGATED.search(self.text))

    @cached_property
    def past(self) -> bool:
        return in_the_past(self.text)

    def kinds(self) -> set[Kind]:
        return {word.kind for word in self.words if word.kind}

    def lacks(self, word: Word) -> bool:
        return not word.stems <= self.stems

    def shared_with(self, other: "Sentence") -> list[Word]:
        return [word for word in self.words if word.tells and not (word.kind or other.lacks(word))]

    def own_words(self, other: "Sentence") -> list[Word]:
        """Those that say what the other does not, values and "not" aside."""
        own = (word for word in self.words if word.tells and not word.kind and other.lacks(word))
        return [word for word in own if word.folded not in english.NEGATIONS]

    def own_values(self, other: "Sentence") -> list[Word]:
        return [word for word in self.words if word.kind and value_of(word) not in other.values]

    def before(self, word: Word) -> Word | None:
        """What stands just before this word, or another form of it, in the same sentence."""
        pairs = pairwise(self.words)
        return next(
            (one for one, then in pairs if then.stems == word.stems and not then.opens), None
        )

    def after(self, word: Word) -> Word | None:
        return next((then for one, then in pairwise(self.words) if one.stems == word.stems), None)

    def subject_of(self, word: Word) -> Word | None:
        """Its first word, if this one follows at once or after "is"."""
        rest = [each for each in self.words[1:3] if each.folded != "is"]
        return self.words[0] if rest and rest[0].stems == word.stems else None

    def is_a_place(self, word: Word) -> bool:
        """Whether it follows "at", "to the" and the like."""
        named = (each for each in self.words if each.folded not in english.ARTICLES)
        return any(
            one.folded in english.PREPOSITIONS and then.stems == word.stems
            for one, then in pairwise(named)
        )


def sentence_of(note: str) -> Sentence:
    """The same notes are compared with draft after draft, so each is read once."""
    return _kept(note[:READ_CHARS])


_kept = lru_cache(1024)(Sentence)


@lru_cache(4096)
def _read(written: str) -> tuple[str, frozenset[str], Kind | None]:
    folded = " ".join(fold(written).split())
    return folded, frozenset(map(stem, query_words(written))), _kind(written, folded)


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
