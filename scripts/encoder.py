"""The encoder in PyTorch, with trainable adapters. It computes what `onnx_graph.py` builds.

The transformers package would do this, but it needs an older `tokenizers` than Sayso does.
"""

from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch.nn import functional

from sayso.models.embedding import DIMENSIONS, ENCODER, FIRST_PLACE
from sayso.models.files import WEIGHTS_FILE
from sayso.models.onnx_graph import EPSILON, HEADS, LAYERS

DROPOUT = 0.1


class Encoder:
    def __init__(self, rank: int) -> None:
        file = hf_hub_download(ENCODER.repository, WEIGHTS_FILE, revision=ENCODER.revision)
        self._weights = {name: weights.float() for name, weights in load_file(file).items()}
        self.adapters: dict[str, Any] = {}
        for name, weights in self._weights.items():
            if name.startswith("encoder.") and weights.dim() == 2:
                layer, (outputs, inputs) = name.removesuffix(".weight"), weights.shape
                down = torch.randn(inputs, rank) / inputs**0.5
                self.adapters[f"{layer}.down"] = down.requires_grad_()
                self.adapters[f"{layer}.up"] = torch.zeros(rank, outputs, requires_grad=True)

    def read(self, ids: Any, present: Any) -> Any:
        """A row for each piece of each text. `present` is false where a text is padded."""
        words, places, sides = (
            self._weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        tokens = words[ids] + places[FIRST_PLACE:][: ids.shape[1]] + sides[0]
        tokens = functional.dropout(self._normalised("embeddings", tokens), DROPOUT)
        for layer in range(LAYERS):
            tokens = self._layer(f"encoder.layer.{layer}", tokens, present)
        return tokens

    def _layer(self, name: str, tokens: Any, present: Any) -> Any:
        query, key, value = (
            self._dense(f"{name}.attention.self.{part}", tokens)
            .unflatten(2, (HEADS, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(
            query, key, value, present[:, None, None]
        )
        mixed = self._added(f"{name}.attention.output", attended.transpose(1, 2).flatten(2), tokens)
        wide = functional.gelu(self._dense(f"{name}.intermediate.dense", mixed))
        return self._added(f"{name}.output", wide, mixed)

    def _added(self, name: str, values: Any, others: Any) -> Any:
        change = functional.dropout(self._dense(f"{name}.dense", values), DROPOUT)
        return self._normalised(name, change + others)

    def _dense(self, name: str, values: Any) -> Any:
        result = functional.linear(values, *self._pair(name))
        return result + values @ self.adapters[f"{name}.down"] @ self.adapters[f"{name}.up"]

    def _normalised(self, name: str, values: Any) -> Any:
        return functional.layer_norm(
            values, [DIMENSIONS], *self._pair(f"{name}.LayerNorm"), EPSILON
        )

    def _pair(self, name: str) -> tuple[Any, Any]:
        return self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
