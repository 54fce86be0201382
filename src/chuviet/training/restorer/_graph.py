"""The restorer's encoder as an ONNX graph, with every product in 8 bits.

The scales are fixed. ONNX Runtime's own quantiser would take them from the batch, and so make a sentence's
result depend on its neighbours.
"""

from functools import reduce

import numpy as np
from numpy.typing import NDArray
from onnx import GraphProto, TensorProto, helper
from torch import Tensor, nn

from chuviet.training._graph_builder import RUNTIME_OPERATIONS, GraphBuilder, Shapes
from chuviet.training.restorer._network import (
    ATTENTION_SCALE,
    HEAD_WIDTH,
    Attention,
    Convolution,
    Encoder,
    Gated,
    Recurrent,
)

# Without VNNI, x86 adds two products of 8 bits in 16, which larger weights would overflow.
LARGEST_WEIGHT = 63
ZERO = 128  # of an activation in 8 bits


def as_array(weight: Tensor) -> NDArray[np.float32]:
    return weight.detach().cpu().numpy()


class Graph(GraphBuilder):
    def __init__(self, encoder: Encoder, ranges: dict[nn.Module, float]) -> None:
        """`ranges` holds the largest input of each layer."""
        super().__init__()
        self._encoder, self._ranges = encoder, ranges
        self._names = {module: name for name, module in encoder.named_modules()}

    def encoded(self) -> bytes:
        encoder = self._encoder
        pairs = self._quantised("pairs", encoder.join)
        sides = self._op("Concat", self._rows(pairs, 0, -1), self._rows(pairs, 1), axis=2)
        states = self._op("Add", "tokens", self._linear(sides, encoder.join))
        for block in encoder.blocks:
            states = self._op("Add", states, reduce(self._apply, block.children(), states))
        states = self._apply(self._apply(states, encoder.norm), encoder.out)
        scale = self._constant(np.float32(encoder.out.out_features**-0.5))
        self._nodes.append(helper.make_node("Mul", [states, scale], ["states"]))
        inputs: Shapes = {
            "tokens": ["length", "sentences", encoder.join.out_features],
            "pairs": ["gaps", "sentences", encoder.join.in_features // 2],
        }
        return self._serialised(
            "encoder", inputs, {"states": ["length", "sentences", encoder.out.out_features]}
        )

    def _apply(self, states: str, layer: nn.Module) -> str:
        match layer:
            case Gated():
                mix, _, out = layer
                return self._apply(self._gate(*self._parts(self._quantised(states, mix), mix, 2)), out)
            case nn.LayerNorm():
                return self._op(
                    "LayerNormalization", states, *(self._parameter(layer, n) for n in ("weight", "bias"))
                )
            case nn.Linear():
                return self._linear(self._quantised(states, layer), layer)
            case Convolution():
                states, gap = self._quantised(states, layer.mix), layer.dilation
                pads = self._numbers(gap, 0, 0, gap, 0, 0)
                padded = self._op("Pad", states, pads, self._constant(np.uint8(ZERO)))
                near = self._op(
                    "Concat", self._rows(padded, 0, -2 * gap), states, self._rows(padded, 2 * gap), axis=2
                )
                return self._gate(*self._parts(near, layer.mix, 2))
            case Attention():
                return self._apply(self._attended(self._quantised(states, layer.mix), layer), layer.out)
            case Recurrent():
                states = self._quantised(states, layer.lstm)
                both_ways = [self._lstm(states, layer, backwards) for backwards in (False, True)]
                return self._linear(self._op("Concat", *both_ways, axis=2), layer.out)
        raise TypeError(f"cannot export {type(layer).__name__}")

    def _attended(self, quantised: str, layer: Attention) -> str:
        """In 32 bits: these products are small, and have no fixed weights."""
        by_head = self._numbers(0, 0, -1, HEAD_WIDTH)
        queries, keys, values = (
            self._op("Transpose", self._op("Reshape", part, by_head), perm=[1, 2, 0, 3])
            for part in self._parts(quantised, layer.mix, 3)
        )
        units = (self._op("LpNormalization", part) for part in (queries, keys))
        scores = self._op("FusedMatMul", *units, transB=1, alpha=ATTENTION_SCALE, domain=RUNTIME_OPERATIONS)
        square = self._op("Shape", scores, start=2)
        penalties = self._op(
            "Slice",
            self._constant(as_array(layer.penalties)),
            self._numbers(0, 0),
            square,
            self._numbers(1, 2),
        )
        read = self._op("MatMul", self._op("Softmax", self._op("Add", scores, penalties)), values)
        return self._op("Reshape", self._op("Transpose", read, perm=[2, 0, 1, 3]), self._numbers(0, 0, -1))

    def _lstm(self, quantised: str, layer: Recurrent, backwards: bool) -> str:
        """One direction's outputs, quantised for the next layer. ONNX's own LSTM has no 8-bit form."""
        lstm, way = layer.lstm, "l0_reverse" if backwards else "l0"
        bias = self._op("Add", *(self._parameter(lstm, f"bias_{side}_{way}") for side in ("ih", "hh")))
        inputs = self._product(quantised, self._step(lstm), *self._weights(lstm, f"weight_ih_{way}"), bias)
        sentences = self._op("Shape", quantised, start=1, end=2)
        shape = self._op("Concat", sentences, self._numbers(lstm.hidden_size), axis=0)
        first = (self._op("Expand", self._constant(zero), shape) for zero in (np.uint8(ZERO), np.float32(0)))
        return self._outputs(
            3, "Scan", *first, inputs, body=self._lstm_step(layer, way), num_scan_inputs=1,
            scan_input_directions=[backwards], scan_output_directions=[backwards],
        )[-1]  # fmt: skip

    def _lstm_step(self, layer: Recurrent, way: str) -> GraphProto:
        outer, self._nodes = self._nodes, []
        output, cell, given = self._name("output"), self._name("cell"), self._name("given")
        recalled = self._product(
            output, self._step(layer.out), *self._weights(layer.lstm, f"weight_hh_{way}")
        )
        write, keep, new, read = self._outputs(4, "Split", self._op("Add", recalled, given), axis=1)
        next_cell = self._op("Add", self._gate(cell, keep), self._gate(self._op("Tanh", new), write))
        next_output = self._quantised(self._gate(self._op("Tanh", next_cell), read), layer.out)
        byte, real = TensorProto.UINT8, TensorProto.FLOAT
        ends = (
            {output: byte, cell: real, given: real},
            {next_output: byte, next_cell: real, self._op("Identity", next_output): byte},
        )
        inputs, outputs = (
            [helper.make_tensor_value_info(*end, None) for end in side.items()] for side in ends
        )
        nodes, self._nodes = self._nodes, outer
        return helper.make_graph(nodes, "step", inputs, outputs)

    def _step(self, layer: nn.Module) -> str:
        return self._constant(np.float32(self._ranges[layer] / (ZERO - 1)))

    def _quantised(self, states: str, layer: nn.Module) -> str:
        return self._op("QuantizeLinear", states, self._step(layer), self._constant(np.uint8(ZERO)))

    def _linear(self, quantised: str, layer: nn.Linear) -> str:
        return self._parts(quantised, layer, 1)[0]

    def _parts(self, quantised: str, layer: nn.Module, count: int) -> list[str]:
        """A layer's outputs in equal parts. Weights are split once, at loading; outputs would be copied."""
        constants = *self._weights(layer, "weight"), self._parameter(layer, "bias")
        parts = (self._outputs(count, "Split", constant, axis=-1) for constant in constants)
        return [self._product(quantised, self._step(layer), *part) for part in zip(*parts, strict=True)]

    def _weights(self, layer: nn.Module, parameter: str) -> tuple[str, str]:
        """A matrix in 8 bits, and the scale of each column."""
        weight, name = as_array(layer.get_parameter(parameter)).T, f"{self._names[layer]}.{parameter}"
        scales = np.abs(weight).max(axis=0).clip(min=1e-12) / np.float32(LARGEST_WEIGHT)
        values = np.rint(weight / scales).astype(np.int8)
        return self._constant(values, name), self._constant(scales, f"{name}.scales")

    def _product(self, quantised: str, step: str, values: str, scales: str, bias: str = "") -> str:
        zeros = self._constant(np.uint8(ZERO)), ""
        # Unlike the standard MatMulInteger, it scales the sums and adds the bias in the same pass.
        return self._op(
            "MatMulIntegerToFloat", quantised, values, step, scales, *zeros, bias, domain=RUNTIME_OPERATIONS
        )

    def _rows(self, states: str, start: int, end: int = 2**31) -> str:
        return self._op("Slice", states, *map(self._numbers, (start, end, 0)))

    def _parameter(self, layer: nn.Module, name: str) -> str:
        return self._constant(as_array(layer.get_parameter(name)), f"{self._names[layer]}.{name}")
