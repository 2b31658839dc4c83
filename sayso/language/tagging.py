"""Which words of a command name its item, and which are new or old text: the `role` head."""

import re
from bisect import bisect
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from sayso.language.editing import spans
from sayso.language.tokens import WORD
from sayso.language.vocabulary import any_of
from sayso.language.wording import word_set
from sayso.language.words import bare
from sayso.models.embedding import Encoded, Vectors
from sayso.models.heads import head, spelt

WORDS_READ = 64
ANOTHER = 0.8
"""The odds that a second run of words needs to have the same role."""
WITH_NEW_WORDS = frozenset(
    {"change", "several", "replace", "list", "orient", "file", "rename_topic", "expire", "changes"}
)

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
                if role != "item":
                    start, end = _whole(self.text, start, end)
                found.append((-shares[run].sum(), shares[run].max(), self.text[start:end]))
        found = sorted(it for it in found if WORD.search(it[2]))
        kept = found[:1] + [it for it in found[1:] if it[1] >= ANOTHER]
        return [bare(words.strip(":, ")) for _, _, words in kept]

    def starts(self) -> list[int]:
        """Where in the text each further command starts. There is one at least."""
        shares = self.odds["+"][1:]
        least = min(0.5, shares.max(initial=0))
        return [at for (at, _), it in zip(self.extents[1:], shares, strict=True) if it >= least]


def tagged(text: str, encoded: Encoded, new_words: bool) -> Tagged:
    """`new_words` says that the command is of a kind that can have them."""
    extents, roles = places(text), head("role")
    each = np.zeros((0, len(roles.labels)), dtype=np.float32)
    if extents:
        each = roles.each(*features(text, extents, encoded, new_words))
    odds = {
        role: each[:, [role in label for label in roles.labels]].sum(axis=1)
        for role in ("item", "new", "old", "+")
    }
    return Tagged(text, extents, odds)


def places(text: str) -> list[Extent]:
    return [found.span() for found in islice(_WORD_OR_MARK.finditer(text), WORDS_READ)]


def features(
    text: str, extents: list[Extent], encoded: Encoded, new_words: bool
) -> tuple[list[set[str]], Vectors]:
    """For each word, the spellings around it, and the vectors of it and its two neighbours."""
    words = ["^", "^", *spelt(text[start:end] for start, end in extents), "$", "$"]
    cues = []
    for at, (start, _) in enumerate(extents):
        far_left, left, word, right, far_right = words[at : at + 5]
        capital = at > 0 and text[start].isupper()
        near = (word, f"{left} _", f"_ {right}", f"{left} _ {right}", f"{far_left} {left} _")
        more = (f"_ {right} {far_right}", f"{left} ={word}", f"={word} {right}", f"{capital}")
        cues.append({*near, *more, f"{new_words}: {word}", f"{new_words}: {left} _"})
    ends = [end for _, end in encoded.spans]
    pieces = [0, *(1 + bisect(ends, start) for start, _ in extents), len(ends) + 1]
    # The pieces of one text share much of its meaning, which says nothing of any one of them.
    rows = encoded.tokens[pieces] - encoded.tokens.mean(axis=0)
    flag = np.full((len(extents), 1), new_words, dtype=np.float32)
    return cues, np.hstack([rows[:-2], rows[1:-1], rows[2:], flag])


def _whole(text: str, start: int, end: int) -> Extent:
    """Widens a run that stops inside a value or a word: "21" of "21 March", "02" of "db-02"."""
    read = text[: end + spans.LONGEST_VALUE]
    joined = (found.span() for found in _JOINED.finditer(read))
    for first, last in (*((value.start, value.end) for value in spans.find(read)), *joined):
        if first < end and start < last:
            start, end = min(start, first), max(end, last)
    return start, end
