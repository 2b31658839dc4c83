"""Turns a model's published weights into an int8 ONNX graph.

Run as `python -m sayso.models.onnx_graph KIND FOLDER`. It is a process of its own so that the
server holds neither the float weights nor the `onnx` package.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

from sayso.models.files import ADAPTABLE_FILE, GRAPH_FILE, WEIGHTS_FILE, WORDS_FILE

LAYERS = 6
HEADS = 12
EPSILON = 1e-12
ROWS_AT_ONCE = 10_000
FUSED = "com.microsoft"
"""The domain of onnxruntime's own operators."""
MULTIPLIED_RANGE = 63
"""Seven bits: on x86 without VNNI, sums of products of eight can overflow."""


class Graph:
    def __init__(self, weights: dict[str, NDArray[Any]], adaptable: bool = False) -> None:
        """An `adaptable` graph takes a low-rank addition to each dense layer as an input, so it
        need not be built again when those are trained anew."""
        self.weights = weights
        self.adaptable = adaptable
        self.adapters: list[onnx.ValueInfoProto] = []
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value, name))
        return name

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name].astype(np.float32))

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def look_up(self, name: str, indices: str) -> str:
        rows, scales = _quantised(self.weights[f"{name}.weight"], 127)
        picked = self.node("Gather", self.constant(rows), indices)
        scale = self.node("Gather", self.constant(scales), indices)
        return self.node("Mul", self.node("Cast", picked, to=TensorProto.FLOAT), scale)

    def dense(self, name: str, values: str) -> str:
        rows, scales = _quantised(self.weights[f"{name}.weight"], MULTIPLIED_RANGE)
        matrix, bias = self.constant(rows.T), self.weight(f"{name}.bias")
        inputs = values, matrix, self.constant(scales.ravel()), "", bias
        result = self.node("DynamicQuantizeMatMul", *inputs, domain=FUSED)
        if not self.adaptable:
            return result
        for part in (f"{name}.down", f"{name}.up"):
            self.adapters.append(helper.make_tensor_value_info(part, TensorProto.FLOAT, [None] * 2))
            values = self.node("MatMul", values, part)
        return self.node("Add", result, values)

    def add_and_normalise(self, name: str, values: str, others: str) -> str:
        inputs = values, others, self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.node("SkipLayerNormalization", *inputs, epsilon=EPSILON, domain=FUSED)

    def layer(self, name: str, asking: str, tokens: str) -> str:
        attended = self.node(
            "MultiHeadAttention",
            self.dense(f"{name}.attention.self.query", asking),
            self.dense(f"{name}.attention.self.key", tokens),
            self.dense(f"{name}.attention.self.value", tokens),
            num_heads=HEADS,
            domain=FUSED,
        )
        mixed = self.dense(f"{name}.attention.output.dense", attended)
        mixed = self.add_and_normalise(f"{name}.attention.output.LayerNorm", mixed, asking)
        wide = self.node("Gelu", self.dense(f"{name}.intermediate.dense", mixed), domain=FUSED)
        narrow = self.dense(f"{name}.output.dense", wide)
        return self.add_and_normalise(f"{name}.output.LayerNorm", narrow, mixed)

    def model(self, inputs: list[onnx.ValueInfoProto], output: str) -> onnx.ModelProto:
        """It reads one text at a time, so it needs no padding and no mask."""
        result = helper.make_tensor_value_info(output, TensorProto.FLOAT, [1, None, None])
        inputs = [*inputs, *self.adapters]
        return helper.make_model(
            helper.make_graph(self.nodes, "model", inputs, [result], self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)],
            ir_version=8,
        )


def _quantised(matrix: NDArray[Any], largest: int) -> tuple[NDArray[np.int8], NDArray[Any]]:
    """Whole numbers, and each row's scale."""
    matrix = matrix.astype(np.float32)
    scales = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), EPSILON) / largest
    return np.round(matrix / scales).astype(np.int8), scales


def _indices(*names: str) -> list[onnx.ValueInfoProto]:
    return [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in names]


def word_table(words: NDArray[Any]) -> NDArray[Any]:
    """Nine tenths of an encoder, so it goes in a file of its own to be memory-mapped."""
    table = np.empty(len(words), [("row", np.int8, words.shape[1]), ("scale", np.float32, (1,))])
    for start in range(0, len(words), ROWS_AT_ONCE):
        part = slice(start, start + ROWS_AT_ONCE)
        table["row"][part], table["scale"][part] = _quantised(words[part], 127)
    return table


def encoder(graph: Graph) -> onnx.ModelProto:
    side = graph.weights["embeddings.token_type_embeddings.weight"][0].astype(np.float32)
    places = graph.node("Gather", graph.weight("embeddings.position_embeddings.weight"), "places")
    tokens = graph.add_and_normalise(
        "embeddings.LayerNorm", "words", graph.node("Add", places, graph.constant(side))
    )
    for layer in range(LAYERS):
        tokens = graph.layer(f"encoder.layer.{layer}", tokens, tokens)
    rows = helper.make_tensor_value_info("words", TensorProto.FLOAT, [1, "tokens", len(side)])
    return graph.model([rows, *_indices("places")], tokens)


def reranker(graph: Graph) -> onnx.ModelProto:
    words = graph.look_up("bert.embeddings.word_embeddings", "ids")
    sides = graph.look_up("bert.embeddings.token_type_embeddings", "sides")
    places = graph.look_up("bert.embeddings.position_embeddings", "places")
    tokens = graph.add_and_normalise(
        "bert.embeddings.LayerNorm", words, graph.node("Add", sides, places)
    )
    for layer in range(LAYERS - 1):
        tokens = graph.layer(f"bert.encoder.layer.{layer}", tokens, tokens)
    # The score is read from the first token, so the last layer works out no other.
    first = graph.node("Gather", tokens, graph.constant(np.array([0], np.int64)), axis=1)
    first = graph.layer(f"bert.encoder.layer.{LAYERS - 1}", first, tokens)
    pooled = graph.node("Tanh", graph.dense("bert.pooler.dense", first))
    return graph.model(_indices("ids", "sides", "places"), graph.dense("classifier", pooled))


def main(kind: str, folder: Path) -> None:
    weights = load_file(folder / WEIGHTS_FILE)
    if kind != "reranker":
        np.save(folder / WORDS_FILE, word_table(weights["embeddings.word_embeddings.weight"]))
    if kind == "encoder":
        onnx.save(encoder(Graph(weights, adaptable=True)), folder / ADAPTABLE_FILE)
    built = reranker(Graph(weights)) if kind == "reranker" else encoder(Graph(weights))
    # The graph appears last and whole, so that a folder which has it is complete.
    unfinished = folder / f"{GRAPH_FILE}.part"
    unfinished.write_bytes(built.SerializeToString())
    unfinished.replace(folder / GRAPH_FILE)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
