import json
import math

import pytest

from chuviet import InputError, LanguageModel
from tests.lm.reference import METHODS, Classic, KneserNey
from tests.lm.samples import distribution, histories, sentences, train, write_lines

TEXT = [*sentences(1), "", "từ1 <unk> từ2"]
HISTORIES = histories(TEXT[:8] + sentences(2, 8))


def assert_same(model, reference):
    for history in HISTORIES:
        known = [word if word in reference.words else "<unk>" for word in history]
        expected = reference.distribution(known)
        assert distribution(model, history) == pytest.approx(expected, rel=1e-4, abs=1e-9), history


@pytest.mark.parametrize("order", range(1, 6))
@pytest.mark.parametrize("method", METHODS)
def test_each_method_equals_its_definition(method, order):
    reference = KneserNey(TEXT, order) if method == "kneser-ney" else Classic(TEXT, order, method)
    assert_same(train(TEXT, order, smoothing=method), reference)


@pytest.mark.parametrize(
    ("method", "parameters"),
    [
        ("add-k", {"k": 0.01}),
        ("linear", {"weights": [6, 3, 1]}),
        ("linear", {"weights": [0.5, 0, 0.5]}),
        ("bucketed", {"gamma": 0.7}),
        ("katz", {"beta": 0.9}),
    ],
)
def test_parameters_take_effect(method, parameters):
    assert_same(train(TEXT, 3, smoothing=method, **parameters), Classic(TEXT, 3, method, **parameters))


@pytest.mark.parametrize("method", METHODS)
def test_contexts_that_every_word_follows(method):
    text = sentences(3, 200, words=3)
    reference = KneserNey(text, 3) if method == "kneser-ney" else Classic(text, 3, method)
    assert_same(train(text, 3, smoothing=method), reference)


@pytest.mark.parametrize("prune", [[0, 1], [0, 0, 2], [2, 2, 3], [8]])
def test_pruned_kneser_ney_equals_its_definition(prune):
    assert_same(train(TEXT, 4, prune=prune), KneserNey(TEXT, 4, prune))


@pytest.mark.parametrize("prune", [[], [0, 1], [8, 8, 9], [10_000]])
@pytest.mark.parametrize("method", METHODS)
def test_distributions_sum_to_one(method, prune):
    model = train(TEXT, 4, smoothing=method, prune=prune)
    for history in HISTORIES:
        for bos in (True, False):
            assert sum(distribution(model, history, bos).values()) == pytest.approx(1, abs=1e-4), history


def test_katz_worked_value():
    counts = [15, 11, 10, 5, 2, 1, 1, 1, 1, 1]
    text = [f"the w{index}" for index, count in enumerate(counts) for _ in range(count)]
    probs = distribution(train(text, 2, smoothing="katz"), ["the"])
    assert probs["w0"] == pytest.approx(14.5 / 48, rel=1e-5)
    assert probs["the"] + probs["</s>"] == pytest.approx(5 / 48, rel=1e-5)


def test_maximum_likelihood_worked_value(tmp_path):
    line = {"s": "lập", "sum": 2461684, "next": {"tức": 297978, "công": 93254}}
    model = train(write_lines(tmp_path / "counts.jsonl", [json.dumps(line)]), smoothing="mle")
    assert 10 ** model.score_words("lập tức")[1].log10 == pytest.approx(0.121, abs=5e-4)


def test_a_uniform_model_over_six_symbols_has_perplexity_six():
    model = train(["a b c d e"], 1, smoothing="mle")
    assert model.perplexity(["e a a", "c"]).perplexity == pytest.approx(6)


@pytest.mark.parametrize("method", METHODS)
def test_word_order_matters(method):
    model = train(["tối nay được đi chơi", "được đi chơi rồi vui quá", "tối nay vui quá"], smoothing=method)
    assert model.score("tối nay được đi chơi rồi vui quá") > model.score("quá rồi vui được đi chơi nay tối")


@pytest.mark.parametrize("method", METHODS)
def test_which_methods_leave_room_for_unknown_words(method):
    result = train(TEXT[:-1], 1, smoothing=method).perplexity(["từ0 lạ"])
    assert (result.tokens, result.oov) == (3, 1)
    assert math.isfinite(result.perplexity_without_oov)
    assert math.isfinite(result.perplexity) == (method in ("add-k", "witten-bell", "kneser-ney"))
    assert result.impossible == math.isinf(result.perplexity)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": 0}, "order"),
        ({"order": 33}, "order"),
        ({"smoothing": "good-turing"}, "one of"),
        ({"k": 1}, "belongs to add-k"),
        ({"smoothing": "add-k", "k": 0}, "above 0"),
        ({"smoothing": "add-k", "k": math.nan}, "above 0"),
        ({"smoothing": "katz", "beta": 1}, "below 1"),
        ({"smoothing": "linear", "weights": [1, 1]}, "2 weights"),
        ({"smoothing": "linear", "weights": [1, -1, 1]}, "at least 0"),
        ({"prune": [2, 1]}, "decrease"),
        ({"prune": [0, 0, 0, 1]}, "4 pruning"),
        ({"memory": "lots"}, "not a size"),
        ({"threads": 0}, "threads"),
        ({"units": "bytes"}, "units"),
        ({"min_count": 0}, "minimum count"),
        ({"vocabulary": []}, "vocabulary is empty"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        LanguageModel.train(TEXT, **options)
