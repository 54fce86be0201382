"""From a torch model to the weights that inference loads."""

import io
import warnings

import torch

from chuviet.tasks._network_weights import NetworkWeights, Table
from chuviet.training.restorer_model import RestorerModel


def export(model: RestorerModel) -> NetworkWeights:
    weights = {name: table.get_parameter("weight").detach() for name, table in model.tables.items()}
    # Any sentence serves for tracing: this one has two tokens, so three gaps.
    examples = weights["words"][[0, 0], None], weights["pairs"][[0, 0, 0], None]
    shape = {0: "length", 1: "sentences"}
    encoder = io.BytesIO()
    with warnings.catch_warnings():
        # The tracing exporter is deprecated, but it needs no onnxscript and keeps an LSTM as one operator.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            model.encoder,
            examples,
            encoder,  # type: ignore[arg-type]
            dynamo=False,
            opset_version=17,
            input_names=["tokens", "pairs"],
            output_names=["states"],
            dynamic_axes={"tokens": shape, "pairs": shape | {0: "gaps"}, "states": shape},
        )
    tables = {name: Table.quantise(table.cpu().numpy()) for name, table in weights.items()}
    return NetworkWeights(model.vocabulary, tables, encoder.getvalue())
