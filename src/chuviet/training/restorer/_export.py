"""From a torch model to the weights that inference loads, and back again to go on training."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from chuviet.tasks._vector_table import Table
from chuviet.tasks.restorer._network_weights import NetworkWeights
from chuviet.training.restorer._batches import Batch
from chuviet.training.restorer._network import Convolution, Encoder, Recurrent, RestorerNetwork

# Without VNNI, x86 adds two products of 8 bits in 16, which larger weights would overflow.
LARGEST_WEIGHT = 63
ZERO = 128  # of an activation in 8 bits
CLIPPED_SHARE = 1e-5
# torch orders an LSTM's gates i, f, g, o, and ONNX i, o, f, g.
ONNX_GATES, TORCH_GATES = [0, 3, 1, 2], [0, 2, 3, 1]


def export(model: RestorerNetwork, sample: Iterable[Batch]) -> NetworkWeights:
    """`sample` shows how large the activations get."""
    tables = {
        name: Table.quantise(_array(table.get_parameter("weight"))) for name, table in model.tables.items()
    }
    return NetworkWeights(
        model.vocabulary, tables, _Graph(model.encoder, _input_ranges(model, sample)).encoded()
    )


def load_exported(model: RestorerNetwork, weights: NetworkWeights) -> None:
    """Give `model` the weights that one of its architecture exported, less their rounding."""
    graph = onnx.load_from_string(weights.encoder).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    state = {
        f"tables.{name}.weight": table.rows(np.arange(len(table.scales)))
        for name, table in weights.tables.items()
    }
    for name in model.encoder.state_dict():
        array = stored[name]
        if array.dtype == np.int8:
            array = (array * stored[f"{name}.scales"]).T
        state[f"encoder.{name}"] = _reordered(array[0], TORCH_GATES) if ".lstm." in name else array
    model.load_state_dict({name: torch.tensor(array) for name, array in state.items()})


def _array(weight: Tensor) -> NDArray[np.float32]:
    return weight.detach().cpu().numpy()


def _reordered(gates: NDArray[Any], order: list[int]) -> NDArray[Any]:
    return np.concatenate([np.split(gates, 4)[gate] for gate in order])


@torch.no_grad()
def _input_ranges(model: RestorerNetwork, sample: Iterable[Batch]) -> dict[nn.Module, float]:
    ranges: dict[nn.Module, float] = {}

    def measure(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        size = float(np.quantile(_array(inputs[0].abs().float()), 1 - CLIPPED_SHARE))
        ranges[layer] = max(size, ranges.get(layer, 1e-6))

    layers = [layer for layer in model.encoder.modules() if isinstance(layer, nn.Linear)]
    hooks = [layer.register_forward_pre_hook(measure) for layer in layers]
    for batch in sample:
        model.loss(batch)
    for hook in hooks:
        hook.remove()
    return ranges


class _Graph:
    """The encoder in ONNX, with its linear layers in 8 bits.

    Their scales are fixed, where ONNX Runtime's own quantiser would take them from the batch, and so make a
    sentence's result depend on its neighbours.
    """

    def __init__(self, encoder: Encoder, ranges: dict[nn.Module, float]) -> None:
        self._encoder, self._ranges = encoder, ranges
        self._names = {module: name for name, module in encoder.named_modules()}
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def encoded(self) -> bytes:
        encoder = self._encoder
        pairs = self._quantised("pairs", encoder.join)
        sides = self._op("Concat", self._rows(pairs, 0, -1), self._rows(pairs, 1), axis=2)
        states = self._op("Add", "tokens", self._product(sides, encoder.join))
        for block in encoder.blocks:
            states = self._op("Add", states, self._apply(states, block))
        states = self._apply(self._apply(states, encoder.norm), encoder.out)
        scale = self._constant(np.float32(encoder.out.out_features**-0.5))
        self._nodes.append(helper.make_node("Mul", [states, scale], ["states"]))
        shapes: dict[str, list[str | int]] = {
            "tokens": ["length", "sentences", encoder.join.out_features],
            "pairs": ["gaps", "sentences", encoder.join.in_features // 2],
            "states": ["length", "sentences", encoder.out.out_features],
        }
        *inputs, output = (helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in shapes.items())
        graph = helper.make_graph(self._nodes, "encoder", inputs, [output], self._constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        return bytes(model.SerializeToString())

    def _apply(self, states: str, layer: nn.Module) -> str:
        match layer:
            case nn.Sequential():
                for part in layer:
                    states = self._apply(states, part)
                return states
            case nn.LayerNorm():
                return self._op(
                    "LayerNormalization", states, *(self._parameter(layer, n) for n in ("weight", "bias"))
                )
            case nn.Linear():
                return self._product(self._quantised(states, layer), layer)
            case nn.GLU():
                return self._gated(states)
            case Convolution():
                states, gap = self._quantised(states, layer.mix), layer.dilation
                pads = self._constant(np.array([gap, 0, 0, gap, 0, 0], np.int64))
                padded = self._op("Pad", states, pads, self._constant(np.uint8(ZERO)))
                near = self._op(
                    "Concat", self._rows(padded, 0, -2 * gap), states, self._rows(padded, 2 * gap), axis=2
                )
                return self._gated(self._product(near, layer.mix))
            case Recurrent():
                return self._apply(self._lstm(states, layer.lstm), layer.out)
        raise TypeError(f"cannot export {type(layer).__name__}")

    def _lstm(self, states: str, lstm: nn.LSTM) -> str:
        def both_ways(name: str) -> str:
            names = f"{name}_l0", f"{name}_l0_reverse"
            arrays = (_reordered(_array(lstm.get_parameter(way)), ONNX_GATES)[None] for way in names)
            return self._op(
                "Concat", *map(self._constant, arrays, (f"{self._names[lstm]}.{n}" for n in names)), axis=0
            )

        weights = both_ways("weight_ih"), both_ways("weight_hh")
        biases = self._op("Concat", both_ways("bias_ih"), both_ways("bias_hh"), axis=1)
        ways = self._op(
            "LSTM", states, *weights, biases, direction="bidirectional", hidden_size=lstm.hidden_size
        )
        shape = self._constant(np.array([0, 0, -1], np.int64))
        return self._op("Reshape", self._op("Transpose", ways, perm=[0, 2, 1, 3]), shape)

    def _gated(self, states: str) -> str:
        values, gates = f"{states}.values", f"{states}.gates"
        self._nodes.append(helper.make_node("Split", [states], [values, gates], axis=2))
        return self._op("Mul", values, self._op("Sigmoid", gates))

    def _step(self, layer: nn.Linear) -> str:
        return self._constant(np.float32(self._ranges[layer] / (ZERO - 1)))

    def _quantised(self, states: str, layer: nn.Linear) -> str:
        return self._op("QuantizeLinear", states, self._step(layer), self._constant(np.uint8(ZERO)))

    def _product(self, quantised: str, layer: nn.Linear) -> str:
        weight, name = _array(layer.weight).T, f"{self._names[layer]}.weight"
        scales = np.abs(weight).max(axis=0).clip(min=1e-12) / np.float32(LARGEST_WEIGHT)
        values = self._constant(np.rint(weight / scales).astype(np.int8), name)
        sums = self._op("MatMulInteger", quantised, values, self._constant(np.uint8(ZERO)))
        scale = self._op("Mul", self._step(layer), self._constant(scales, f"{name}.scales"))
        scaled = self._op("Mul", self._op("Cast", sums, to=TensorProto.FLOAT), scale)
        return self._op("Add", scaled, self._parameter(layer, "bias"))

    def _rows(self, states: str, start: int, end: int = 2**31) -> str:
        return self._op("Slice", states, *(self._constant(np.array([n], np.int64)) for n in (start, end, 0)))

    def _parameter(self, layer: nn.Module, name: str) -> str:
        return self._constant(_array(layer.get_parameter(name)), f"{self._names[layer]}.{name}")

    def _constant(self, value: Any, name: str = "") -> str:
        name = name or f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"{kind}{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output
