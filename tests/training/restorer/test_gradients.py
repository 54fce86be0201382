import multiprocessing

import pytest

pytest.importorskip("torch")

import torch

from chuviet.training._device import torch_threads
from chuviet.training.restorer._batches import Typist
from chuviet.training.restorer._corpus import Corpus, build_vocabulary
from chuviet.training.restorer._gradients import Gradients
from chuviet.training.restorer._network import Architecture, RestorerNetwork

SHAPE = Architecture(("conv:1", "lstm:6"), width=8, pair_width=4, form_width=8)


def step(gradients, model, batches):
    model.zero_grad()
    loss = sum(gradients.add(batches))
    found = {name: weight.grad.to_dense() for name, weight in model.named_parameters()}
    # Dropout sends a pair's gradient to one row or another, and those rows are all zeros here.
    return found | {"tables.pairs.weight": found["tables.pairs.weight"].sum(dim=0), "loss": loss}


def test_two_processes_find_the_gradients_of_one_and_end_with_it(tmp_path):
    (tmp_path / "text").write_text("bà bán ba cái bàn\nbạn bắn bả cải\nbà bán cải\n" * 3, "utf-8")
    corpus = Corpus.read({"text": tmp_path / "text"})
    vocabulary = build_vocabulary(corpus, {}, 100, 100)
    batches = list(Typist(corpus, vocabulary).stripped("text").batches(100))
    assert len(batches) == 3
    model, others = RestorerNetwork(SHAPE, vocabulary), set(multiprocessing.active_children())
    alone, shared = Gradients(model, 100), Gradients(model, 100)
    with torch_threads(1):
        shared.share_among(2)
        for count in (3, 1, 2):  # new weights each time, which the helper must see
            torch.nn.init.normal_(model.tables["forms"].weight)
            torch.testing.assert_close(*(step(way, model, batches[:count]) for way in (shared, alone)))

    [helper] = set(multiprocessing.active_children()) - others
    del shared
    helper.join(60)
    assert helper.exitcode == 0
