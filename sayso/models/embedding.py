"""The multilingual encoder, which turns text into vectors for classifying and for search."""

import threading
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sayso.models.files import (
    ADAPTABLE_FILE,
    GRAPH_FILE,
    WORDS_FILE,
    Arriving,
    Model,
    encodable,
    open_graph,
)
from sayso.settings import Settings

DIMENSIONS = 384
MAX_TOKENS = 128
"""The rest of a longer text is not read."""
MAX_CHARS = MAX_TOKENS * 16
KEPT_TOKENS = 20_000
"""How much of what was read lately is kept: about 30 MB."""
FETCH_SECONDS = 3.0
START, END, UNKNOWN = 0, 2, 3
FIRST_PLACE = 2

Vectors = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Encoded:
    """Shared between its readers, so its arrays are read-only."""

    vector: Vectors
    """The meaning of the whole, of unit length."""
    tokens: Vectors
    """A row for each piece of a word in its context, between a start row and an end row."""
    spans: list[tuple[int, int]]
    """Where each piece is in the text. The first piece of a word takes in the space before it."""


class Layers:
    """An encoder's graph, and its memory-mapped word table."""

    def __init__(self, graph: Path, first_place: int) -> None:
        self._session = open_graph(graph)
        self._words = np.load(graph.with_name(WORDS_FILE), mmap_mode="r")
        self._first_place = first_place

    def run(self, ids: Sequence[int], adapters: Mapping[str, Vectors] | None = None) -> Vectors:
        words = self._words[list(ids)]
        inputs = {
            "words": (words["row"] * words["scale"])[None],
            "places": self._first_place + np.arange(len(words), dtype=np.int64)[None],
            **(adapters or {}),
        }
        tokens: Vectors = self._session.run(None, inputs)[0][0]
        return tokens


class Embedder:
    """Threads may share one. A text that several stages read in a row is encoded once."""

    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._layers = Layers(folder / GRAPH_FILE, FIRST_PLACE)
        self._adaptable = Layers(folder / ADAPTABLE_FILE, FIRST_PLACE)
        self._tokenizer = SentencePieceProcessor(model_file=str(folder / ENCODER.tokenizer_file))
        self._kept: OrderedDict[str, Encoded] = OrderedDict()
        self._kept_tokens = 0
        self._keeping = threading.Lock()

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One unit row for each text. Blocks."""
        # One at a time: an int8 model scales its activations over the whole batch,
        # so a text's vector would otherwise depend on its neighbours.
        rows = [self.read(text).vector for text in texts]
        return np.array(rows, dtype=np.float32).reshape(len(texts), DIMENSIONS)

    def known(self, text: str) -> Encoded | None:
        """What `read` gives, if that needs no work."""
        with self._keeping:
            if encoded := self._kept.get(text[:MAX_CHARS]):
                self._kept.move_to_end(text[:MAX_CHARS])
            return encoded

    def read(self, text: str) -> Encoded:
        """Blocks."""
        if encoded := self.known(text):
            return encoded
        ids, spans = self.pieces(text)
        encoded = _encoded(self._layers.run(ids), spans)
        with self._keeping:
            if self._kept.setdefault(text[:MAX_CHARS], encoded) is encoded:
                self._kept_tokens += len(encoded.tokens)
            while self._kept_tokens > KEPT_TOKENS:
                self._kept_tokens -= len(self._kept.popitem(last=False)[1].tokens)
        return encoded

    def adapted(self, text: str, adapters: Mapping[str, Vectors]) -> Encoded:
        """As the encoder reads it when tuned for one job. Blocks."""
        ids, spans = self.pieces(text)
        return _encoded(self._adaptable.run(ids, adapters), spans)

    def pieces(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The model's input, and `Encoded.spans`."""
        pieces = self._tokenizer.encode(encodable(text, MAX_CHARS), return_type="offset_mapping")
        # The model numbers its pieces one higher than SentencePiece does.
        ids = [piece + 1 if piece else UNKNOWN for piece in pieces["ids"][: MAX_TOKENS - 2]]
        return [START, *ids, END], pieces["offsets"][: len(ids)]


def _encoded(tokens: Vectors, spans: list[tuple[int, int]]) -> Encoded:
    vector = unit(tokens[0])
    tokens.flags.writeable = vector.flags.writeable = False
    return Encoded(vector, tokens, spans)


ENCODER = Model(
    kind="encoder",
    repository="ibm-granite/granite-embedding-107m-multilingual",
    revision="d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
    tokenizer_file="sentencepiece.bpe.model",
    megabytes=214,
    open=Embedder,
)


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def load_embedder(settings: Settings) -> Embedder | None:
    """Waits for the model, however long it takes to fetch."""
    return ENCODER.load(settings)


def start_embedder(settings: Settings) -> Arriving[Embedder]:
    """For a server, which starts without the model if that is slow to come."""
    return ENCODER.arrive(settings, load_embedder, FETCH_SECONDS)
