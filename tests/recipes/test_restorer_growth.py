from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import torch

from chuviet.training.restorer._batches import Typist
from chuviet.training.restorer._corpus import Corpus, build_vocabulary
from chuviet.training.restorer._network import Architecture, RestorerNetwork
from recipes.restorer_growth import grow
from recipes.restorer_network import SIZES

SMALL = Architecture(("conv:1", "lstm:6", "attention:2", "mlp:10"), width=8, pair_width=4, form_width=8)
DEEPER = ("mlp:7", "conv:1", "conv:2", "lstm:9", "lstm:5", "attention:1", "attention:2", "mlp:14")


@pytest.fixture
def text(tmp_path, full_precision):
    """A vocabulary and a batch."""
    (tmp_path / "text").write_text("bà bán ba cái bàn\nbạn bắn bả cải bán\n" * 3, "utf-8")
    corpus = Corpus.read({"text": tmp_path / "text"})
    vocabulary = build_vocabulary(corpus, {}, 100, 100)
    return vocabulary, next(Typist(corpus, vocabulary).stripped("text").batches(100))


def grown(old_shape, new_shape, vocabulary):
    torch.manual_seed(0)
    old, new = (RestorerNetwork(shape, vocabulary).eval() for shape in (old_shape, new_shape))
    for weight in old.parameters():
        torch.nn.init.normal_(weight, std=0.3)
    grow(old, new)
    return old, new


@pytest.mark.parametrize("shape", [SMALL, replace(SMALL, blocks=DEEPER, width=16, pair_width=6)])
def test_a_grown_network_gives_the_same_scores(text, shape):
    vocabulary, batch = text
    before, after = (model(batch.tokens).scores.detach() for model in grown(SMALL, shape, vocabulary))
    assert len(before.unique()) > 10
    np.testing.assert_allclose(after, before, atol=1e-5)


@pytest.mark.parametrize("shapes", list(pairwise(SIZES.values())))
def test_each_size_grows_into_the_next_and_all_of_it_learns(text, shapes):
    vocabulary, batch = text
    _, model = grown(*shapes, vocabulary)
    optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
    for _ in range(3):  # a gradient reaches a new unit once something reads it
        optimiser.zero_grad()
        model.loss(batch).backward()
        optimiser.step()
    for name, weight in model.encoder.named_parameters():
        assert weight.grad.reshape(len(weight), -1).any(dim=1).all(), name
