"""The English encoder, kept until nothing depends on its vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sayso.models.files import encodable, open_graph
from sayso.settings import Settings

MAX_CHARS = 2048


class MiniLM:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(folder / "tokenizer.json")
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=128)
        self._tokenizer = tokenizer.compile()
        self._session = open_graph(folder / "onnx/model_quantized.onnx")

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        rows = np.array([self.encode_tokens(text).mean(axis=0) for text in texts])
        scaled: NDArray[np.float32] = rows / np.linalg.norm(rows, axis=-1, keepdims=True)
        return scaled

    def encode_tokens(self, text: str) -> NDArray[np.float32]:
        ids = np.array([self._tokenizer.encode(encodable(text, MAX_CHARS)).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens: NDArray[np.float32] = self._session.run(None, inputs)[0][0]
        return tokens

    def count_tokens(self, word: str) -> int:
        return len(self._tokenizer.encode(encodable(word, MAX_CHARS), add_special_tokens=False))

    def knows(self, word: str) -> bool:
        return self._tokenizer.token_to_id(word) is not None


def load_minilm() -> MiniLM:
    return MiniLM(Settings().cache_dir / "models" / "Xenova--all-MiniLM-L6-v2")
