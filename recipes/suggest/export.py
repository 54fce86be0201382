"""From the suggester's torch network to the file that inference loads, and back again to go on training."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper

from chuviet._files import atomic_file
from chuviet.store._container import Container, ContainerWriter
from chuviet.tasks._vector_table import Table
from chuviet.tasks.suggester._network import TABLES, stored_table
from chuviet.tasks.suggester._suggester import NETWORK_KIND
from chuviet.training._graph_builder import GraphBuilder
from recipes.suggest.network import SuggesterNetwork
from recipes.suggest.trainer import Trainer

SQUARES = "training.squares."
ONNX_GATES = [0, 3, 1, 2]  # torch orders an LSTM's gates i, f, g, o, and ONNX i, o, f, g


def write_network(trainer: Trainer, facts: Mapping[str, Any], output: Path) -> None:
    model = trainer.model
    weights = {name: weight.cpu().numpy() for name, weight in model.state_dict().items()}
    arrays = {name: array.tobytes() for name, array in model.vocabulary.to_arrays().items()}
    for name in TABLES:
        values, scales = Table.quantise(weights[f"tables.{name}.weight"])
        arrays |= {f"{name}.values": values.tobytes(), f"{name}.scales": scales.astype("<f4").tobytes()}
    arrays["encoder"] = _Graph(model, weights).encoded()
    for name, squares in trainer.optimiser.row_squares.items():
        arrays[SQUARES + name] = squares.cpu().numpy().astype("<f4").tobytes()
    with atomic_file(output) as file:
        writer = ContainerWriter(file)
        for name, data in arrays.items():
            writer.add(name, data)
        writer.finish({"kind": NETWORK_KIND, **facts})


def load_network(trainer: Trainer, network: Container) -> None:
    """Give the trainer the weights that one of its architecture wrote, less their rounding."""
    graph = onnx.load_from_string(bytes(network.arrays["encoder"])).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    for name in TABLES:
        values, scales = stored_table(network, name)
        stored |= {f"tables.{name}.weight": values, f"tables.{name}.weight.scales": scales[:, None]}
    trainer.model.load_state_dict(
        {
            name: torch.tensor(stored[name] * stored.get(f"{name}.scales", 1))
            for name in trainer.model.state_dict()
        }
    )
    for name, squares in trainer.optimiser.row_squares.items():
        squares.copy_(torch.tensor(np.frombuffer(network.arrays[SQUARES + name], "<f4")))


class _Graph(GraphBuilder):
    """The encoder and the output vectors in ONNX, for one text.

    Matrices are stored in 8 bits under torch's names, and ONNX Runtime expands them when it loads. So a text
    gets the same scores whether it is read at once or a word at a time.
    """

    def __init__(self, model: SuggesterNetwork, weights: Mapping[str, np.ndarray]) -> None:
        super().__init__()
        self._model, self._weights = model, weights

    def encoded(self) -> bytes:
        shape, sizes, memories = self._model.shape, self._model.encoder.sizes, []
        states = self._linear("vectors", "encoder.join")
        for number in range(shape.layers):
            layer = f"encoder.layers.{number}"
            read, *memory = self._lstm(self._norm(states, f"{layer}.lstm_norm"), f"{layer}.lstm", number)
            states = self._op("Add", states, self._linear(read, f"{layer}.lstm_out"))
            if number == shape.layers - 1:  # from here on, only the last token matters
                states = self._op("Gather", states, self._numbers(-1))
            mixed = self._linear(self._norm(states, f"{layer}.gated_norm"), f"{layer}.mix")
            gated = self._gate(*self._outputs(2, "Split", mixed, axis=1))
            states = self._op("Add", states, self._linear(gated, f"{layer}.gated_out"))
            memories += memory
        last = self._norm(states, "encoder.norm")
        last = self._op("Mul", self._linear(last, "encoder.out"), self._weight("encoder.scales"))
        for_words, for_pairs, gates = self._outputs(3, "Split", last, self._numbers(*sizes), axis=1)
        scores = self._op("Gemm", for_words, self._weight("tables.outputs.weight"), transB=1)

        self._nodes.append(helper.make_node("Concat", memories, ["next_state"], axis=0))
        for name, row in {"word_scores": scores, "pair_query": for_pairs, "gates": gates}.items():
            self._nodes.append(helper.make_node("Squeeze", [row, self._numbers(0)], [name]))
        state = [2 * shape.layers, 1, shape.lstm_units]
        inputs = {"vectors": ["time", shape.word_width + shape.pair_width], "state": state}
        outputs = {
            "next_state": state,
            "word_scores": [len(self._model.vocabulary.words)],
            "pair_query": [sizes[1]],
            "gates": [sizes[2]],
        }
        return self._serialised("suggester", inputs, outputs)

    def _lstm(self, states: str, name: str, number: int) -> list[str]:
        units = self._model.shape.lstm_units
        order = self._constant(np.arange(4 * units, dtype=np.int32).reshape(4, -1)[ONNX_GATES].reshape(1, -1))
        inputs, recurrent, *biases = (
            self._op("Gather", self._weight(f"{name}.{part}_l0"), order)
            for part in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        before = (self._op("Gather", "state", self._numbers(2 * number + part)) for part in (0, 1))
        read, *after = self._outputs(
            3, "LSTM", self._op("Unsqueeze", states, self._numbers(1)), inputs, recurrent,
            self._op("Concat", *biases, axis=1), "", *before, hidden_size=units,
        )  # fmt: skip
        return [self._op("Squeeze", read, self._numbers(1, 2)), *after]

    def _linear(self, states: str, name: str) -> str:
        return self._op(
            "Gemm", states, self._weight(f"{name}.weight"), self._weight(f"{name}.bias"), transB=1
        )

    def _norm(self, states: str, name: str) -> str:
        return self._op(
            "LayerNormalization", states, self._weight(f"{name}.weight"), self._weight(f"{name}.bias")
        )

    def _weight(self, name: str) -> str:
        if self._weights[name].ndim == 1:
            return self._constant(self._weights[name], name)
        values, scales = Table.quantise(self._weights[name])
        expanded = self._op("Cast", self._constant(values, name), to=TensorProto.FLOAT)
        return self._op("Mul", expanded, self._constant(scales[:, None], f"{name}.scales"))
