"""The words that one erasure is after."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic_core import from_json

from sayso.language.likeness import canonical
from sayso.language.tokens import stem
from sayso.schemas.references import EXCERPT_CHARS
from sayso.search.terms import note_terms, query_words

NEEDLES = 50
"""With more texts than this, looking for each in SQL would be slower than reading every turn."""

_UNSPACED = {"CJK", "HIRAGANA", "KATAKANA", "HANGUL", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"}
"""Scripts in which no space need follow a word, as Unicode's names of their letters begin."""
_PHRASE_COLUMNS = 6
"""In those, a text this wide (three Han characters) is unlikely to be part of another word."""


@dataclass
class Doomed:
    engagement_id: int
    versions: Mapping[tuple[int, int], str]
    """By number and version, the text of each version of the notes."""
    written_by: Collection[tuple[int, int]] = ()
    """The engagement_id and seq of each turn that gave one of them new words."""
    turn: int | None = None
    everything: bool = False
    member: str | None = None
    sought: set[str] = field(default_factory=set)
    """The texts to look for in whatever else the operator said."""
    gone: set[str] = field(default_factory=set)
    """Pieces of the turns erased so far, which later turns may have copied."""

    @property
    def wholesale(self) -> bool:
        """Whole conversations have too many common words to take out of anything else."""
        return self.everything or self.member is not None

    @cached_property
    def numbers(self) -> set[int]:
        return {number for number, _ in self.versions}

    @cached_property
    def texts(self) -> set[str]:
        return set(self.versions.values()) - {""}

    def is_in(self, text: str) -> bool:
        """It has one of the texts as whole words, in any letter case and spacing."""
        plain = canonical(text)
        return any(
            _stands_alone(plain, *found.span())
            for wanted in self._plain
            if wanted in plain
            for found in re.finditer(re.escape(wanted), plain)
        )

    def is_copied_by(self, text: str) -> bool:
        return text in self.gone or self.is_in(text)

    def shares_a_word_with(self, text: str, besides: Collection[str]) -> bool:
        """As search would match them, and not counting the words of `besides`."""
        shared = self._terms.intersection(note_terms(text))
        return bool(shared.difference(*map(note_terms, besides)))

    def needles(self) -> list[str] | None:
        """Patterns for ILIKE, one of which fits any row that quotes or has a text. None if there
        are none: only ASCII is folded alike by every locale of PostgreSQL."""
        runs = (re.findall("[A-Za-z0-9]{3,}", text[: EXCERPT_CHARS - 1]) for text in self.sought)
        longest = {max(found, key=len, default="") for found in runs}
        if self.wholesale or "" in longest or len(longest) > NEEDLES:
            return None
        return [f"%{run}%" for run in longest]

    @cached_property
    def _plain(self) -> set[str]:
        return {canonical(text).rstrip(".!") or canonical(text) for text in self.sought} - {""}

    @cached_property
    def _terms(self) -> set[str]:
        return {stem(word) for text in self.texts for word in query_words(text)}


def strings(value: Any) -> Iterator[str]:
    """Every text in a document, and in any JSON that one of them is: an import, or a command."""
    if isinstance(value, str):
        yield value
        if value.lstrip()[:1] in ("[", "{"):
            with suppress(ValueError):
                yield from strings(from_json(value))
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from strings(member)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """No word of the text runs across either end of this span."""
    wide = (unicodedata.east_asian_width(letter) == "W" for letter in text[start:end])
    is_phrase = end - start + sum(wide) >= _PHRASE_COLUMNS
    for edge in {start, end} - {0, len(text)}:
        script = _script(text[edge - 1])
        if script and script == _script(text[edge]) and not (is_phrase and script in _UNSPACED):
            return False
    return True


def _script(character: str) -> str | None:
    """None for what is no part of a word. Digits, and all scripts with spaces, count as one."""
    name = re.split("[ -]", unicodedata.name(character, ""))[0]
    if unicodedata.category(character)[0] not in "LMN" or name == "VARIATION":
        return None
    return name if name in _UNSPACED else "spaced"
