"""Which words of a command name its item, and which are new or old text."""

import re
from bisect import bisect, bisect_left
from dataclasses import dataclass, replace
from itertools import groupby, islice

from sayso.language.editing import spans
from sayso.language.targets import mentioned
from sayso.language.tokens import WORD
from sayso.language.vocabulary import any_of
from sayso.language.wording import word_set
from sayso.language.words import Words, bare
from sayso.models.embedding import Encoded, Vectors
from sayso.models.heads import tuning

WORDS_READ = 64
ANOTHER = 0.8
"""The odds that a second run of words needs to have the same role."""

_WORD_OR_MARK = re.compile(rf"{WORD.pattern}|\S")
_JOINED = re.compile(rf"\b{any_of(word_set('titles'))}\. \w+|\w+(?:[-./@]\w+)+", re.IGNORECASE)

Extent = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Tagged:
    text: str
    extents: list[Extent]
    odds: dict[str, Vectors]
    """For each role, the odds of each word. "+" is the start of a further command."""

    def runs(self, role: str, least: float = 0.5) -> list[str]:
        """The runs of words that have the role, the surest first."""
        shares, found = self.odds[role], []
        least = max(least, min(0.5, 0.8 * shares.max(initial=0)))
        for likely, group in groupby(range(len(shares)), lambda at: shares[at] >= least):
            if likely and (run := list(group)):
                start, end = self.extents[run[0]][0], self.extents[run[-1]][1]
                start, end = self._widened(start, end, role)
                found.append((-shares[run].sum(), shares[run].max(), self.text[start:end]))
        found = sorted(it for it in found if WORD.search(it[2]))
        kept = found[:1] + [it for it in found[1:] if it[1] >= ANOTHER]
        return list(dict.fromkeys(bare(words.strip(":, ")) for _, _, words in kept))

    def _widened(self, start: int, end: int, role: str) -> Extent:
        """For a run that stops inside a value, a word or a name for items: "21" of "21 March",
        "02" of "db-02", "one" of "that one"."""
        read = self.text[: end + spans.LONGEST_VALUE]
        units = [found.span() for found in _JOINED.finditer(read)]
        if role == "item":
            words = Words(read)
            new = [
                at for (at, _), it in zip(self.extents, self.odds["new"], strict=True) if it > 0.5
            ]
            named = ((words.offset(it.start), words.end_of(it.end - 1)) for it in mentioned(words))
            units += [it for it in named if not any(it[0] <= at < it[1] for at in new)]
        else:
            units += [(value.start, value.end) for value in spans.find(read)]
        for first, last in units:
            if first < end and start < last:
                start, end = min(start, first), max(end, last)
        return start, end

    def as_part_of(self, whole: "Tagged", start: int) -> "Tagged":
        """The mean of two opinions: of these words alone, and where they stand in the whole."""
        first = bisect_left(whole.extents, (start, 0))
        places = slice(first, first + len(self.extents))
        if len(whole.extents[places]) != len(self.extents):
            return self
        odds = {role: (own + whole.odds[role][places]) / 2 for role, own in self.odds.items()}
        return replace(self, odds=odds)

    def starts(self) -> list[int]:
        """Where in the text each further command starts. There is one at least."""
        shares = self.odds["+"][1:]
        least = min(0.5, shares.max(initial=0))
        return [at for (at, _), it in zip(self.extents[1:], shares, strict=True) if it >= least]


def tagged(text: str, encoded: Encoded) -> Tagged:
    """`encoded` is by the tuned encoder."""
    extents, model = places(text), tuning()
    each = model.roles(encoded.tokens[first_pieces(extents, encoded.spans)])
    odds = {
        role: each[:, [role in label for label in model.labels]].sum(axis=1)
        for role in ("item", "new", "old", "+")
    }
    return Tagged(text, extents, odds)


def places(text: str) -> list[Extent]:
    return [found.span() for found in islice(_WORD_OR_MARK.finditer(text), WORDS_READ)]


def first_pieces(words: list[Extent], pieces: list[Extent]) -> list[int]:
    """For each word, the row of `Encoded.tokens` that stands for it."""
    ends = [end for _, end in pieces]
    return [1 + bisect(ends, start) for start, _ in words]
