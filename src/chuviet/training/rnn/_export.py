"""Write a trained network as the ONNX graph that `chuviet.lm.rnn._network` runs.

The graph is built node by node: it is small, tied weights stay stored once, and it does not change with
torch's exporter.
"""

import numpy as np
import torch
from onnx import NodeProto, TensorProto, helper, numpy_helper

from chuviet.training.rnn._network import Network

# For each of ONNX's gates in turn, its place in torch's order.
_GATE_ORDER = {"rnn": [0], "gru": [1, 0, 2], "lstm": [0, 3, 1, 2]}
# Fixed, and old enough for any ONNX Runtime since 1.13.
_OPSET, _IR_VERSION = 17, 8


def export(network: Network) -> bytes:
    options = network.options
    layers, parts, _, size = network.blank_state(1).shape
    output = "embedding" if options.tied else "output"
    weights = {
        "embedding": network.embedding,
        output: network.output,
        "bias": network.bias,
        "row_axis": torch.tensor([1]),
    }
    before = [f"before{i}" for i in range(layers * parts)]
    after = [f"after{i}" for i in range(layers * parts)]

    nodes: list[NodeProto] = [
        helper.make_node("Gather", ["embedding", "words"], ["embedded"]),
        helper.make_node("Split", ["state"], before, axis=0),
        helper.make_node("Unsqueeze", ["embedded", "row_axis"], ["values0"]),
    ]
    for i, layer in enumerate(network.layers):
        gates = {
            name: torch.unflatten(value, 0, (-1, size))[_GATE_ORDER[options.cell]].flatten(0, 1)[None]
            for name, value in layer.named_parameters()
        }
        weights[f"W{i}"], weights[f"R{i}"] = gates["weight_ih_l0"], gates["weight_hh_l0"]
        weights[f"B{i}"] = torch.cat([gates["bias_ih_l0"], gates["bias_hh_l0"]], 1)
        own = slice(i * parts, (i + 1) * parts)
        nodes += [
            helper.make_node(
                options.cell.upper(),
                [f"values{i}", f"W{i}", f"R{i}", f"B{i}", "", *before[own]],
                [f"read{i}", *after[own]],
                hidden_size=size,
                linear_before_reset=1 if options.cell == "gru" else None,  # torch's form of the GRU.
            ),
            helper.make_node("Squeeze", [f"read{i}", "row_axis"], [f"values{i + 1}"]),
        ]
    nodes += [
        helper.make_node("Concat", after, ["next_state"], axis=0),
        helper.make_node("Squeeze", [f"values{layers}", "row_axis"], ["features"]),
        helper.make_node("Gemm", ["features", output, "bias"], ["logits"], transB=1),
        helper.make_node("LogSoftmax", ["logits"], ["log_probs"], axis=1),
    ]

    state_shape = [layers * parts, 1, size]
    graph = helper.make_graph(
        nodes,
        "language model",
        [
            helper.make_tensor_value_info("words", TensorProto.INT64, ["time"]),
            helper.make_tensor_value_info("state", TensorProto.FLOAT, state_shape),
        ],
        [
            helper.make_tensor_value_info("log_probs", TensorProto.FLOAT, ["time", len(network.bias)]),
            helper.make_tensor_value_info("next_state", TensorProto.FLOAT, state_shape),
        ],
        [numpy_helper.from_array(np.asarray(value.detach().cpu()), name) for name, value in weights.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", _OPSET)], ir_version=_IR_VERSION)
    return bytes(model.SerializeToString())
