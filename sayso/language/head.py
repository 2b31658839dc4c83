"""A small classifier on top of sentence vectors, learned from the project's own examples."""

import threading
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from sayso.language.embedding import Embedder

Matrix = NDArray[np.float32]

_STEPS = 300
_RATE = 8.0
_MOMENTUM = 0.9
_DECAY = 2e-4


def examples(name: str) -> dict[str, list[str]]:
    """The sentences of `examples/NAME.txt`, under their "[label]" lines."""
    labelled: dict[str, list[str]] = {}
    path = files("sayso.language") / "examples" / f"{name}.txt"
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            sentences = labelled.setdefault(line.strip("[]"), [])
        elif line and not line.startswith("#"):
            sentences.append(line)
    return labelled


class Head:
    """Logistic regression. It learns at its first use, so that starting up costs nothing."""

    def __init__(self, embedder: Embedder, name: str) -> None:
        self._embedder = embedder
        self._examples = examples(name)
        self._weights: Matrix | None = None
        self._learning = threading.Lock()

    def odds(self, text: str) -> dict[str, float]:
        """The probability of each label. Blocks."""
        with self._learning:
            if self._weights is None:
                self._weights = self._learn()
        row = _softmax(self._embedder.encode([text]) @ self._weights)[0]
        return dict(zip(self._examples, map(float, row), strict=True))

    def _learn(self) -> Matrix:
        groups = list(self._examples.values())
        vectors = self._embedder.encode([text for group in groups for text in group])
        wanted = np.repeat(np.eye(len(groups), dtype=np.float32), list(map(len, groups)), axis=0)
        weights = np.zeros((vectors.shape[1], len(groups)), dtype=np.float32)
        velocity = np.zeros_like(weights)
        for _ in range(_STEPS):
            error = (_softmax(vectors @ weights) - wanted) / len(vectors)
            velocity *= _MOMENTUM
            velocity -= _RATE * (vectors.T @ error + _DECAY * weights)
            weights += velocity
        return weights


def _softmax(scores: Matrix) -> Matrix:
    raised: Matrix = np.exp(scores - scores.max(axis=1, keepdims=True))
    raised /= raised.sum(axis=1, keepdims=True)
    return raised
