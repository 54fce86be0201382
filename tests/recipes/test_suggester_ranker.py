import json

import numpy as np
import pytest
import torch

from chuviet.tasks.suggester._ranker import RANKED, Ranker, bundled_ranker
from recipes import suggester_ranker as recipe
from tests.recipes.cooking import cook


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    monkeypatch.setattr(recipe, "STEPS", 150)
    monkeypatch.setattr(recipe, "BATCH", 64)


def test_it_finds_a_planted_rule_in_a_column_of_any_scale():
    evidence = np.random.default_rng(0).normal([0, 500, -3], [0.1, 40, 1], (600, RANKED, 3))
    answers = evidence[..., 1].argmax(axis=1)
    ranker = recipe.fitted(torch.tensor(evidence[:500]).float(), torch.tensor(answers[:500]))
    assert np.mean(ranker.gains(evidence[500:]).argmax(axis=1) == answers[500:]) > 0.8


def test_it_learns_to_trust_a_writer_who_repeats(tmp_path, capsys):
    (tmp_path / "corpus" / "dev").mkdir(parents=True)
    (tmp_path / "corpus" / "dev" / "diary.txt").write_text("Mèo thích nằm phơi nắng.\n" * 80, "utf-8")
    cook(recipe, tmp_path, "-o", tmp_path / "ranker.json")
    assert capsys.readouterr().out.endswith(" to 100.00\n")
    ranker = Ranker(**json.loads((tmp_path / "ranker.json").read_bytes()))
    assert list(map(np.shape, ranker)) == list(map(np.shape, bundled_ranker()))
