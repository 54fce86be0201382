import math
from itertools import permutations

import pytest

from chuviet import InputError
from chuviet.lm import NgramCounts, compare
from tests.lm.reference import METHODS, log_likelihood
from tests.lm.samples import sentences, train

TEXT, DEV = sentences(1, 200, words=80), [*sentences(2, 60, words=80), "từ0 lạ từ1", ""]


def rivals(name, tuned):
    if name == "beta":
        return [tenths / 10 for tenths in range(1, 10)]
    if name != "weights":
        return [tuned * factor for factor in (0.01, 0.5, 0.9, 1.1, 2, 100)]
    moved = []
    for source, target in permutations(range(len(tuned)), 2):
        weights, amount = list(tuned), min(tuned[source] / 2, 0.02)
        weights[source] -= amount
        weights[target] += amount
        moved.append(weights)
    return moved


@pytest.mark.parametrize("order", [2, 3, 4])
@pytest.mark.parametrize(
    ("method", "name"), [("add-k", "k"), ("linear", "weights"), ("bucketed", "gamma"), ("katz", "beta")]
)
def test_no_other_value_makes_dev_text_likelier(method, name, order):
    tuned = train(TEXT, order, smoothing=method, dev=DEV)
    best = log_likelihood(tuned, DEV)
    for value in rivals(name, tuned.info["parameters"][name]):
        assert log_likelihood(train(TEXT, order, smoothing=method, **{name: value}), DEV) <= best + 1e-3


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("order", [1, 6])
def test_tuning_on_next_to_nothing(method, order):
    model = train(["a b", "b"], order, smoothing=method, dev=["a b"])
    assert math.isfinite(model.score("a b"))


def test_a_given_parameter_is_not_tuned():
    assert train(TEXT, smoothing="add-k", k=3, dev=DEV).info["parameters"] == {"k": 3}


def test_dev_text_is_prepared_like_training_text():
    tuned = [
        train(TEXT, smoothing="bucketed", lowercase=True, dev=dev).info["parameters"]
        for dev in (DEV, [line.upper() for line in DEV])
    ]
    assert tuned[0] == tuned[1]


def test_empty_dev_text_is_refused():
    with pytest.raises(InputError, match="empty"):
        train(TEXT, smoothing="katz", dev=[" "])


@pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")
def test_compare_equals_training_each_model():
    test = sentences(3, 30)
    rows = compare(NgramCounts(TEXT, 3), test, orders=[3, 1], dev=DEV)
    assert [(row.order, row.name) for row in rows] == [(n, name) for n in (1, 3) for name in METHODS]
    for row in rows:
        model = train(TEXT, row.order, smoothing=row.name, dev=DEV)
        assert (row.parameters, row.result) == (model.info["parameters"], model.perplexity(test))
