import math
import random

import numpy as np
import pytest

from chuviet.tasks.suggester._learned import Learned
from chuviet.tasks.suggester._ranker import RANKED, Choice, bundled_ranker


@pytest.fixture
def learned():
    learned = Learned()
    for line in ("Tôi gặp chị Dậu", "Mai chị Dậu về", "Tôi gặp chị ấy"):
        learned.learn(line.split())
    return learned


def test_the_evidence_is_what_can_be_counted_by_eye(learned):
    choice = Choice(("<s>", "Ấy", "gặp", "chị"), {"ấy": 0.5, "em": 0.1}, {"ấy": 0.4, "dậu": 0.2}, 1.0)
    known, own = choice.evidence(learned)
    assert np.exp([known[:2], own[:2]]) == pytest.approx(np.array([[0.4, 0.5], [0.2, 0.1]]))
    assert np.expm1(known[5:12]) == pytest.approx([1, 1, 1, 12, 3, 2, 2])
    assert np.expm1(own[5:8]) == pytest.approx([2, 2, 1])
    assert known[12:15].tolist() == [1, 1, 0] and own[12:15].tolist() == [0, 0, 0.8]


@pytest.mark.parametrize("count", [0, 1, 2, RANKED, RANKED + 9])
@pytest.mark.parametrize("known", [0, 5])
def test_only_the_best_words_trade_probability(learned, count, known):
    rng = random.Random(count)
    chances = sorted((rng.random() / 100 for _ in range(count)), reverse=True)
    mixed = dict(zip(["dậu", "ấy", *(f"từ{number}" for number in range(count))], chances, strict=False))
    choice = Choice(("<s>", "chị"), dict(list(mixed.items())[:known]), mixed, 1.0)
    found = bundled_ranker().reordered(choice, learned)
    assert list(found.values()) == sorted(found.values(), reverse=True)
    assert math.isclose(sum(found.values()), sum(chances))
    assert {word for word in mixed if found[word] != mixed[word]} == set(choice.best if count > 1 else ())
