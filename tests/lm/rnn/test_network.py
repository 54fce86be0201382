"""ONNX inference, checked against the torch network that it was exported from."""

import numpy as np
import pytest

from chuviet.errors import ChuvietError
from chuviet.lm.rnn._network import MARKERS, RnnModel
from chuviet.training.rnn._data import Corpus
from chuviet.training.rnn._options import RnnOptions

torch = pytest.importorskip("torch")

from chuviet.training.rnn._export import export  # noqa: E402
from chuviet.training.rnn._network import Network  # noqa: E402

WORDS = ["tôi", "yêu", "việt", "nam"]
VOCABULARY = [*MARKERS, *WORDS]
# The longest line spans several windows, in torch and in ONNX Runtime.
LINES = [WORDS, [], ["nam", "lạ", "tôi"], WORDS * 70, ["yêu"]]


def score(model, lines):
    return [model.read(model.start(), [*line, "</s>"])[0] for line in lines]


def random_network(**options) -> Network:
    torch.manual_seed(0)
    network = Network(RnnOptions(size=8, **options), torch.arange(len(VOCABULARY))).eval()
    with torch.no_grad():  # Large enough for a misplaced gate to show.
        network.embedding.normal_()
        network.output.normal_()
    return network


@pytest.fixture(scope="module")
def onnx() -> bytes:
    return export(random_network())


@pytest.fixture(scope="module")
def model(onnx) -> RnnModel:
    return RnnModel(onnx, VOCABULARY)


@pytest.mark.parametrize("cell", ["rnn", "gru", "lstm"])
@pytest.mark.parametrize(("layers", "tied"), [(1, True), (2, False)])
def test_export_agrees_with_torch(cell, layers, tied):
    network = random_network(cell=cell, layers=layers, tied=tied)
    scores = np.concatenate(score(RnnModel(export(network), VOCABULARY), LINES))
    expected = network.perplexity(Corpus.encode(LINES, VOCABULARY).sample(10_000))
    assert 10 ** -scores.mean() == pytest.approx(expected, rel=1e-5)


def test_stepping_gives_distributions_that_match_reading_at_once(model):
    state, words = model.start(), [word for line in LINES for word in [*line, "</s>"]]
    for word, expected in zip(words, model.read(state, words)[0], strict=True):
        distribution = model.distribution(state)
        assert (10**distribution).sum() == pytest.approx(1, abs=1e-5)
        assert distribution[VOCABULARY.index("<s>")] == -np.inf
        assert distribution[model.index(word)] == pytest.approx(expected, abs=1e-5)
        state = model.read(state, [word])[1]


def test_a_state_can_be_continued_twice(model):
    state = model.read(model.start(), WORDS[:2])[1]
    before = model.distribution(state)
    model.read(state, WORDS)
    assert np.array_equal(model.distribution(model.read(state, [])[1]), before)


def test_unknown_words_score_as_unk(model):
    unknown, marker, start = score(model, [["lạ", "nam"], ["<unk>", "nam"], ["<s>", "nam"]])
    assert np.array_equal(unknown, marker) and np.array_equal(start, marker)
    assert [word in model for word in ("nam", "</s>", "lạ", "<unk>")] == [True, True, False, False]


def test_a_damaged_model_is_refused(onnx):
    for damaged in (b"", b"not a model", onnx[: len(onnx) // 2]):
        with pytest.raises(ChuvietError, match="damaged"):
            RnnModel(damaged, VOCABULARY)
    with pytest.raises(ChuvietError, match="predicts 7 words"):
        RnnModel(onnx, VOCABULARY[:-1])
    with pytest.raises(ChuvietError, match="must begin with"):
        RnnModel(onnx, VOCABULARY[::-1])
