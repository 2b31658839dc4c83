"""The two English models that put a question's few best notes in order."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sayso.models.embedding import Layers, Vectors, unit
from sayso.models.files import GRAPH_FILE, Arriving, Model, encodable, open_graph
from sayso.settings import Settings

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer

TOKENIZER_FILE = "tokenizer.json"
MAX_TOKENS = 160
MAX_CHARS = MAX_TOKENS * 8
KEPT_VECTORS = 4096
"""The same notes contend for question after question."""


def _open_tokenizer(folder: Path) -> "CompiledTokenizer":
    from tokenizers import Tokenizer, Truncation

    tokenizer = Tokenizer.from_file(folder / TOKENIZER_FILE)
    tokenizer.padding = None
    tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
    return tokenizer.compile()


class SecondOpinion:
    """An encoder that knows everyday English better than the multilingual one does."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = _open_tokenizer(folder)
        self._layers = Layers(folder / GRAPH_FILE, first_place=0)
        self._vector = lru_cache(KEPT_VECTORS)(self._encode)

    def similarities(self, question: str, texts: Sequence[str]) -> list[float]:
        """Blocks."""
        ours, *theirs = (self._vector(text[:MAX_CHARS]) for text in (question, *texts))
        return [float(ours @ other) for other in theirs]

    def _encode(self, text: str) -> Vectors:
        pieces = self._tokenizer.encode(encodable(text, MAX_CHARS))
        return unit(self._layers.run(pieces.ids).mean(axis=0))


class Reranker:
    """A cross-encoder, which reads a question and a note together. Threads may share one."""

    second_opinion: SecondOpinion | None = None

    def __init__(self, folder: Path) -> None:
        self._tokenizer = _open_tokenizer(folder)
        self._session = open_graph(folder / GRAPH_FILE)

    def score(self, question: str, text: str) -> float:
        """From about -11 to 11. Above 0, the model thinks that the text answers. Blocks."""
        pair = self._tokenizer.encode((encodable(question, MAX_CHARS), encodable(text, MAX_CHARS)))
        inputs = {"ids": pair.ids, "sides": pair.type_ids, "places": range(len(pair))}
        arrays = {name: np.array([values], dtype=np.int64) for name, values in inputs.items()}
        return float(self._session.run(None, arrays)[0].item())

    def knows(self, word: str) -> bool:
        """Whether a lower-case word is whole in its vocabulary, as common English words are."""
        return self._tokenizer.token_to_id(word) is not None


RERANKER = Model(
    kind="reranker",
    repository="cross-encoder/ms-marco-MiniLM-L6-v2",
    revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
    tokenizer_file=TOKENIZER_FILE,
    megabytes=90,
    open=Reranker,
    subfolder="reranker",
)
SECOND_OPINION = Model(
    kind="English encoder",
    repository="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    tokenizer_file=TOKENIZER_FILE,
    megabytes=90,
    open=SecondOpinion,
    subfolder="english",
)


def load_reranker(settings: Settings) -> Reranker | None:
    """Waits for both models, however long they take to fetch."""
    if reranker := RERANKER.load(settings):
        reranker.second_opinion = SECOND_OPINION.load(settings)
    return reranker


def start_reranker(settings: Settings) -> Arriving[Reranker]:
    # The second is fetched last, so if it is on disk, both are.
    return SECOND_OPINION.arrive(settings, load_reranker, patience=0)
