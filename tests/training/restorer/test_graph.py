from collections import defaultdict

import pytest

pytest.importorskip("torch")
pytest.importorskip("onnx")

import numpy as np
import torch

from chuviet.lm._onnx import open_session
from chuviet.tasks.restorer._network_features import WINDOW
from chuviet.training.restorer._graph import Graph
from chuviet.training.restorer._network import Architecture, Encoder


@pytest.mark.parametrize("length", [1, 7, WINDOW])
@pytest.mark.parametrize("block", ["conv:1", "conv:3", "lstm:12", "attention:1", "attention:8", "mlp:20"])
def test_each_kind_of_block_computes_as_in_torch_and_alike_in_any_batch(block, length):
    torch.manual_seed(0)
    encoder = Encoder(Architecture((block,), width=32, pair_width=4, form_width=16)).requires_grad_(False)
    for weight in encoder.blocks[0][1].parameters():
        weight *= 3  # so that the block outweighs the path around it
    inputs = {"tokens": torch.randn(length, 3, 32), "pairs": torch.randn(length + 1, 3, 4)}
    session = open_session(Graph(encoder, defaultdict(lambda: 5.0)).encoded())
    [found] = session.run(None, {name: given.numpy() for name, given in inputs.items()})
    expected = encoder(**inputs).numpy()
    assert np.abs(found - expected).mean() < 0.07 * np.abs(expected).mean()
    [alone] = session.run(None, {name: given[:, 1:2].numpy() for name, given in inputs.items()})
    assert np.array_equal(alone, found[:, 1:2])
