"""Restoring with a model of the user's own."""

import itertools
import json
import math

import pytest

from chuviet import LanguageModel, Restorer, strip
from chuviet.tasks.restorer._model import bundled_model
from chuviet.tasks.restorer._rescoring import Rescorer

pytestmark = pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")
TEXT = ["Bà bán bàn gỗ", "bạn của bà đến Huế", "bàn gỗ của bạn"] * 3


@pytest.mark.parametrize(
    "options",
    [
        *({"smoothing": name} for name in ("mle", "add-k", "linear", "bucketed", "katz", "witten-bell")),
        {"compact": True},
        {"lowercase": True, "vietnamese": True},
        {"units": "characters", "order": 7},
    ],
    ids=str,
)
def test_any_ngram_model_restores(options):
    restorer = Restorer(LanguageModel.train(TEXT, **options))
    assert restorer.restore([strip(line) for line in TEXT]) == TEXT
    assert restorer.analyze("ban go cua ban", nbest=2).text == "bàn gỗ của bạn"


@pytest.mark.parametrize("name", ["model.lm", "model.arpa.gz"])
def test_a_saved_model_restores(tmp_path, name):
    LanguageModel.train(TEXT, output=tmp_path / name)
    assert Restorer(tmp_path / name).restore("ban go cua ban") == "bàn gỗ của bạn"


def test_an_add_one_bigram_from_json_counts_agrees_with_brute_force(tmp_path):
    counts = {
        "bà": {"bán": 3, "bạn": 4},
        "bán": {"bàn": 9, "bà": 1},
        "bạn": {"bà": 2, "bán": 1},
        "bàn": {"bạn": 2},
    }
    file = tmp_path / "counts.jsonl"
    rows = [{"s": word, "sum": sum(after.values()), "next": after} for word, after in counts.items()]
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))
    model = LanguageModel.train(file, smoothing="add-k", k=1)
    paths = map(" ".join, itertools.product(["bà"], *[["bán", "bạn", "bàn"]] * 3))
    best = max(paths, key=lambda path: model.score(path, bos=False, eos=False))
    assert Restorer(model, search="viterbi").restore("ba ban ban ban") == best
    assert Restorer(file).restore("ba ban ban") == "bà bán bàn"


def test_rescoring_follows_the_second_model():
    plain = Restorer(fast=True)
    first, second = (reading.text for reading in plain.analyze("ba ban", nbest=2).alternatives)
    rescored = Restorer(fast=True)
    rescored._engine = Rescorer(
        bundled_model().engine(fast=True), LanguageModel.train([second] * 999, smoothing="witten-bell")
    )
    result = rescored.analyze("ba ban", nbest=100)
    assert result.text == second != first
    assert rescored.restore("ba ban\r\n\nba ban") == f"{second}\r\n\n{second}"
    assert math.isclose(sum(reading.probability for reading in result.alternatives), 1)
