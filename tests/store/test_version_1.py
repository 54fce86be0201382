"""Files that format version 1 wrote must keep their meaning. Never write them again."""

from pathlib import Path

import pytest

from chuviet import LanguageModel, Restorer, Tagger
from chuviet.lm import NgramCounts
from chuviet.tasks._mark_classes import mark_class
from chuviet.tasks.restorer._restorer import open_restorer
from tests.lm.reference import count_ngrams

FOLDER = Path(__file__).with_name("version_1")
TEXT = ["tôi đi học", "tôi đi làm", "bạn đi học rồi"]  # what they were made of, at order 3
SCORES = {"tôi đi học": -1.231702, "bạn đi làm rồi": -3.47503, "học lạ": -3.427669, "": -0.973671}


@pytest.mark.parametrize(("name", "tolerance"), [("flat.lm", 1e-5), ("compact.lm", 1e-2)])
def test_models(name, tolerance):
    model = LanguageModel(FOLDER / name)
    assert {sentence: model.score(sentence) for sentence in SCORES} == pytest.approx(SCORES, abs=tolerance)


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("rnn.lm", [-0.38935, -7.07569]),
        ("gru.lm", [-0.4058, -5.27975]),
        ("lstm.lm", [-0.49092, -7.25502]),
        ("mixture.lm", [-0.64566, -4.7264]),
    ],
)
def test_neural_models(name, scores):
    model = LanguageModel(FOLDER / name)
    assert [model.score("tôi đi học"), model.score("học lạ")] == pytest.approx(scores, abs=1e-4)


@pytest.mark.parametrize("fast", [True, False])
def test_restorer(fast):
    restorer = Restorer(FOLDER / "restorer.lm", fast=fast)
    assert restorer.restore(["Toi di hoc", "ban di lam roi", "cai ban"]) == [
        "Tôi đi học",
        "bạn đi làm rồi",
        "cái bàn",
    ]


def test_restorers_network():
    network = open_restorer(FOLDER / "restorer.lm")[0].network
    scores = network.log_probabilities([["cai", "ban"]])[1]
    assert scores[[mark_class("bàn"), mark_class("bạn")]] == pytest.approx([-0.0735, -2.6471], abs=1e-3)


@pytest.mark.parametrize(
    ("name", "scores"), [("tagger.lm", [0.98366, 0.87462]), ("tagger-crf.lm", [0.93718, 0.97731])]
)
def test_taggers(name, scores):
    found = Tagger(FOLDER / name).entities("cho mình nước ép dâu tây nha")
    assert str(found) == "cho mình [DRINK nước ép [FLAVOUR dâu tây]] nha"
    assert [entity.score for entity in found] == pytest.approx(scores, abs=1e-3)


def test_counts():
    assert dict(NgramCounts(FOLDER / "trigrams.counts")) == {("<s>",): 3, **count_ngrams(TEXT, 3)}
