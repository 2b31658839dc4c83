"""Small trained heads on the encoder. `scripts/train.py` makes their weights.

A head adds up two opinions: a linear one from the spelling, which knows the words of its examples
and costs almost nothing, and one from the encoder's vectors, which knows their meaning.
"""

import re
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np

from sayso.models.embedding import Encoded, Vectors, unit

WEIGHTS = files("sayso.models") / "weights"
CHARS_READ = 400

_PIECE = re.compile(r"\w+|\S")
_PLAIN = str.maketrans("123456789’", "0" * 9 + "'")


class Head:
    def __init__(self, name: str) -> None:
        stored = _load(name)
        self.labels: list[str] = stored["labels"].tolist()
        self.examples = str(stored["examples"])
        """A digest of the examples that it was trained on."""
        self._cues = {cue: at for at, cue in enumerate(str(stored["cues"]).split("\n"))}
        self._by_cue, self._cue_bias = stored["by_cue"], stored["cue_bias"]
        self._by_row, self._row_bias = stored["by_row"], stored["row_bias"]

    def odds(self, text: str, encoded: Encoded | None) -> dict[str, float]:
        """The odds of each label. Without `encoded`, by the spelling alone."""
        found = cues(text)
        known = [self._cues[cue] for cue in found if cue in self._cues]
        scores = self._by_cue[known].sum(axis=0) / len(found) ** 0.5 + self._cue_bias
        if encoded:
            scores = (scores + meaning(encoded) @ self._by_row + self._row_bias) / 2
        return dict(zip(self.labels, _shares(scores).tolist(), strict=True))


class Tuning:
    """What makes the encoder a reader of turns, and the head that reads each piece's role."""

    def __init__(self) -> None:
        self.adapters = _load("turns")
        self.examples = str(self.adapters.pop("examples"))
        self.labels: list[str] = self.adapters.pop("labels").tolist()
        self._by_row, self._row_bias = self.adapters.pop("by_row"), self.adapters.pop("row_bias")

    def roles(self, pieces: Vectors) -> Vectors:
        """A row of odds for each."""
        return _shares(pieces @ self._by_row + self._row_bias)


head = cache(Head)
tuning = cache(Tuning)


def _load(name: str) -> dict[str, Any]:
    with (WEIGHTS / f"{name}.npz").open("rb") as file, np.load(file) as stored:
        arrays = dict(stored)
    return {
        key: it.astype(np.float32) if it.dtype.kind == "f" else it for key, it in arrays.items()
    }


def _shares(scores: Vectors) -> Vectors:
    raised: Vectors = np.exp(scores - scores.max(axis=-1, keepdims=True))
    raised /= raised.sum(axis=-1, keepdims=True)
    return raised


def meaning(encoded: Encoded) -> Vectors:
    """The whole text's vector, and the mean of its pieces."""
    return np.concatenate([encoded.vector, unit(encoded.tokens.mean(axis=0))])


def cues(text: str) -> set[str]:
    """Each word, each pair of neighbours, and how the longer words begin and end. Case makes no
    difference, and digits are all alike."""
    words = _PIECE.findall(text[:CHARS_READ].rstrip(" .!").casefold().translate(_PLAIN))
    found = {*words, *map(" ".join, pairwise(["^", *words, "$"]))}
    return found.union(*((word[:4] + "-", "-" + word[-3:]) for word in words if len(word) > 4))
