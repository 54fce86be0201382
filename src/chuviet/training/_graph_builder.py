"""Writing an ONNX graph one operation at a time. Each value is known by its name."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

Shapes = Mapping[str, Sequence[str | int]]
# The domain of the operations that ONNX Runtime adds to the standard ones.
RUNTIME_OPERATIONS = "com.microsoft"


class GraphBuilder:
    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._values = count()

    def _serialised(self, name: str, inputs: Shapes, outputs: Shapes) -> bytes:
        given, made = (
            [helper.make_tensor_value_info(end, TensorProto.FLOAT, shape) for end, shape in ends.items()]
            for ends in (inputs, outputs)
        )
        graph = helper.make_graph(self._nodes, name, given, made, self._constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME_OPERATIONS, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8)
        return bytes(model.SerializeToString())

    def _gate(self, values: str, gates: str) -> str:
        return self._op("Mul", values, self._op("Sigmoid", gates))

    def _numbers(self, *numbers: int) -> str:
        return self._constant(np.array(numbers, np.int64))

    def _constant(self, value: Any, name: str = "") -> str:
        name = name or self._name("constant")
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def _op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        return self._outputs(1, kind, *inputs, **attributes)[0]

    def _outputs(self, number: int, kind: str, *inputs: str, **attributes: Any) -> list[str]:
        outputs = [self._name(kind) for _ in range(number)]
        self._nodes.append(helper.make_node(kind, inputs, outputs, **attributes))
        return outputs

    def _name(self, stem: str) -> str:
        return f"{stem}{next(self._values)}"
