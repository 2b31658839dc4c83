"""Small trained heads on the frozen encoder. `scripts/train.py` makes their weights.

A head adds up two opinions: a linear one from the spelling, which knows the words of its examples
and costs almost nothing, and one from the encoder's vectors, which knows their meaning.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np

from sayso.models.embedding import Encoded, Vectors, unit

WEIGHTS = files("sayso.models") / "weights"
CHARS_READ = 400

_PIECE = re.compile(r"\w+|\S")
_PLAIN = str.maketrans("123456789’", "0" * 9 + "'")


class Head:
    def __init__(self, name: str) -> None:
        with (WEIGHTS / f"{name}.npz").open("rb") as file, np.load(file) as stored:
            self.labels: list[str] = stored["labels"].tolist()
            self.examples = str(stored["examples"])
            """A digest of the examples that it was trained on."""
            self._cues = {cue: at for at, cue in enumerate(str(stored["cues"]).split("\n"))}
            arrays = {key: stored[key].astype(np.float32) for key in stored if key[-1].isdigit()}
        self._by_cue, self._cue_bias = arrays.pop("cues0"), arrays.pop("cues1")
        self._layers = [(arrays[f"w{at}"], arrays[f"b{at}"]) for at in range(len(arrays) // 2)]

    def odds(self, text: str, encoded: Encoded | None) -> dict[str, float]:
        """The odds of each label. Without `encoded`, by the spelling alone."""
        rows = meaning(encoded)[None] if encoded else None
        return dict(zip(self.labels, self.each([cues(text)], rows)[0].tolist(), strict=True))

    def each(self, spellings: Sequence[Collection[str]], rows: Vectors | None) -> Vectors:
        """A row of odds for each set of cues and its row of numbers."""
        scores = np.array([self._by_spelling(found) for found in spellings])
        if rows is not None:
            for at, (weights, bias) in enumerate(self._layers):
                rows = (np.maximum(rows, 0) if at else rows) @ weights + bias
            scores = (scores + rows) / 2
        raised: Vectors = np.exp(scores - scores.max(axis=1, keepdims=True))
        raised /= raised.sum(axis=1, keepdims=True)
        return raised

    def _by_spelling(self, found: Collection[str]) -> Vectors:
        known = [self._cues[cue] for cue in found if cue in self._cues]
        scores: Vectors = self._by_cue[known].sum(axis=0) / len(found) ** 0.5 + self._cue_bias
        return scores


@cache
def head(name: str) -> Head:
    return Head(name)


def meaning(encoded: Encoded) -> Vectors:
    """The whole text's vector, and the mean of its pieces."""
    return np.concatenate([encoded.vector, unit(encoded.tokens.mean(axis=0))])


def spelt(words: Iterable[str]) -> list[str]:
    """Case makes no difference, and digits are all alike."""
    return [word.casefold().translate(_PLAIN) for word in words]


def cues(text: str) -> set[str]:
    """Each word, each pair of neighbours, and how the longer words begin and end."""
    words = spelt(_PIECE.findall(text[:CHARS_READ].rstrip(" .!")))
    found = {*words, *map(" ".join, pairwise(["^", *words, "$"]))}
    return found.union(*((word[:4] + "-", "-" + word[-3:]) for word in words if len(word) > 4))
