"""The cross-encoder, which reads a question and a note together and scores the pair."""

from pathlib import Path

import numpy as np

from sayso.models.files import GRAPH_FILE, Arriving, Model, encodable, open_graph
from sayso.settings import Settings

MAX_TOKENS = 160
MAX_CHARS = MAX_TOKENS * 8


class Reranker:
    """Threads may share one."""

    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(folder / RERANKER.tokenizer_file)
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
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
    tokenizer_file="tokenizer.json",
    megabytes=90,
    open=Reranker,
    subfolder="reranker",
)


def load_reranker(settings: Settings) -> Reranker | None:
    """Waits for the model, however long it takes to fetch. SAYSO_MODEL_DIR may be without it."""
    left_out = settings.model_dir and not RERANKER.folder(settings).exists()
    return None if left_out else RERANKER.load(settings)


def start_reranker(settings: Settings) -> Arriving[Reranker]:
    return RERANKER.arrive(settings, load_reranker, patience=0)
