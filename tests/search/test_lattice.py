"""The decoder against brute force: every path, scored by the plain sentence scorer."""

import itertools
import math
import random

import pytest

from chuviet import InputError, LanguageModel
from chuviet.search._lattice import decode, search_options

pytestmark = pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")
WORDS = "abcdefg"


@pytest.fixture(params=range(24))
def case(request):
    rng = random.Random(request.param)
    text = [rng.choices(WORDS, range(1, 8), k=rng.randint(1, 9)) for _ in range(150)]
    order = 1 + request.param % 5
    prune = [0, 1] if request.param % 3 == 0 and order > 1 else []
    model = LanguageModel.train(text, order, prune=prune, compact=request.param % 2 == 0)
    rows = [
        [(word, rng.uniform(-1, 0)) for word in rng.sample([*WORDS, "<unk>"], rng.randint(1, 4))]
        for _ in range(request.param % 7)
    ]
    scores = {}
    for choices in itertools.product(*(range(len(row)) for row in rows)):
        options = [row[choice] for row, choice in zip(rows, choices, strict=True)]
        scores[choices] = model.score(" ".join(word for word, _ in options)) + sum(s for _, s in options)
    return model, rows, scores


def search(model, rows, kind, beam=None, count=1):
    lattice = [[(model.vocabulary.index(word), score) for word, score in row] for row in rows]
    return decode(model._ngram, lattice, search_options(kind, beam), count)


def test_viterbi_gives_the_best_paths_in_order(case):
    model, rows, scores = case
    paths = search(model, rows, "viterbi", count=20).paths
    assert [path.score for path in paths] == pytest.approx(sorted(scores.values())[::-1][:20], abs=1e-4)
    assert [scores[tuple(path.choices)] for path in paths] == pytest.approx(
        [p.score for p in paths], abs=1e-4
    )
    assert len({tuple(path.choices) for path in paths}) == len(paths)


def test_posteriors_are_sums_over_all_paths(case):
    model, rows, scores = case
    result = search(model, rows, "viterbi")
    total = sum(10**score for score in scores.values())
    assert result.total == pytest.approx(math.log10(total), abs=1e-4)
    for position, shares in enumerate(result.posteriors):
        for option, share in enumerate(shares):
            mass = sum(10**score for path, score in scores.items() if path[position] == option)
            assert share == pytest.approx(mass / total, abs=1e-4)


def test_greedy_takes_the_best_word_at_each_step(case):
    model, rows, _ = case
    words, choices = [], []
    for row in rows:
        gains = [model.score(" ".join([*words, word]), eos=False) + score for word, score in row]
        choices.append(gains.index(max(gains)))
        words.append(row[choices[-1]][0])
    assert search(model, rows, "greedy").paths[0].choices == choices


def test_a_beam_scores_its_path_truly_and_a_wide_one_is_exact(case):
    model, rows, scores = case
    for beam in (2, 3, None, 1000):
        [path] = search(model, rows, "beam", beam).paths
        assert path.score == pytest.approx(scores[tuple(path.choices)], abs=1e-4)
    assert path.score == pytest.approx(max(scores.values()), abs=1e-4)


@pytest.mark.parametrize(("kind", "beam"), [("beam", 0), ("beam", 10**9), ("viterbi", 3), ("best", None)])
def test_senseless_options_are_refused(kind, beam):
    with pytest.raises(InputError):
        search_options(kind, beam)
