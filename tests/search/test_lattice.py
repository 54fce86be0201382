"""The decoder against brute force: every path through a random graph, scored by the plain sentence scorer."""

import math
import random

import pytest

from chuviet import InputError, LanguageModel
from chuviet.search._lattice import Row, decode, search_options

pytestmark = pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")
WORDS = "abcdefg"


def random_model(rng, seed):
    text = [rng.choices(WORDS, range(1, 8), k=rng.randint(1, 9)) for _ in range(150)]
    order = 1 + seed % 5
    prune = [0, 1] if seed % 3 == 0 and order > 1 else []
    return LanguageModel.train(text, order, prune=prune, compact=seed % 2 == 0)


def random_row(rng, start, end, widest):
    """A word may come twice, as it does when two edits stand for it."""
    words = rng.choices([*WORDS, "<unk>"], k=rng.randint(1, widest))
    return Row(start, end, [(word, rng.uniform(-1, 0)) for word in words])


def random_chain(rng, length):
    return [random_row(rng, place, place + 1, 4) for place in range(length)]


def random_graph(rng, length):
    """One way through, then rows that skip or add nodes, double a row, lead nowhere or cannot be reached."""
    rows = [random_row(rng, 3 * place, 3 * place + 3, 3) for place in range(length)]
    for _ in range(3 * length):
        start = rng.randrange(3 * length)
        start -= start % rng.choice([1, 3])
        rows.append(random_row(rng, start, min(start + rng.choice([1, 2, 3, 6, 9]), 3 * length), 2))
    rng.shuffle(rows)
    return rows


def all_paths(rows, node=0):
    if node == max((row.end for row in rows), default=0):
        yield ()
    for number, row in enumerate(rows):
        if row.start == node:
            for rest in all_paths(rows, row.end):
                yield from (((number, place), *rest) for place in range(len(row.arcs)))


def score_of(model, rows, path, *, eos=True):
    arcs = [rows[row].arcs[place] for row, place in path]
    return model.score(" ".join(word for word, _ in arcs), eos=eos) + sum(score for _, score in arcs)


@pytest.fixture(scope="module", params=range(45))
def case(request):
    seed = request.param
    rng = random.Random(seed)
    model = random_model(rng, seed)
    rows = random_chain(rng, seed % 7) if seed < 15 else random_graph(rng, 1 + seed % 4)
    return model, rows, {path: score_of(model, rows, path) for path in all_paths(rows)}


def search(model, rows, kind, beam=None, count=1):
    lattice = [row._replace(arcs=[(model.vocabulary.index(word), s) for word, s in row.arcs]) for row in rows]
    return decode(model._ngram, lattice, search_options(kind, beam), count)


def test_viterbi_gives_the_best_paths_in_order(case):
    model, rows, scores = case
    paths = search(model, rows, "viterbi", count=20).paths
    assert [path.score for path in paths] == pytest.approx(sorted(scores.values())[::-1][:20], abs=1e-4)
    assert [scores[tuple(path.arcs)] for path in paths] == pytest.approx([p.score for p in paths], abs=1e-4)
    assert len({tuple(path.arcs) for path in paths}) == len(paths)


def test_posteriors_are_sums_over_all_paths(case):
    model, rows, scores = case
    result = search(model, rows, "viterbi")
    total = sum(10**score for score in scores.values())
    expected = [[0.0] * len(row.arcs) for row in rows]
    for path, score in scores.items():
        for row, place in path:
            expected[row][place] += 10**score / total
    assert result.total == pytest.approx(math.log10(total), abs=1e-4)
    assert result.posteriors == [pytest.approx(shares, abs=1e-4) for shares in expected]


def test_greedy_keeps_the_best_path_into_each_node(case):
    model, rows, _ = case
    kept = {0: ()}
    for node in sorted({row.end for row in rows}):
        arrivals = [
            (*kept[row.start], (number, place))
            for number, row in enumerate(rows)
            if row.end == node and row.start in kept
            for place in range(len(row.arcs))
        ]
        if arrivals:
            kept[node] = max(arrivals, key=lambda path: score_of(model, rows, path, eos=False))
    assert tuple(search(model, rows, "greedy").paths[0].arcs) == kept[max(kept)]


def test_a_beam_scores_its_paths_truly_and_a_wide_one_is_exact(case):
    model, rows, scores = case
    for beam in (2, 3, None, 1000):
        for count in (5, 1):
            paths = search(model, rows, "beam", beam, count).paths
            assert [p.score for p in paths] == pytest.approx([scores[tuple(p.arcs)] for p in paths], abs=1e-4)
    assert paths[0].score == pytest.approx(max(scores.values()), abs=1e-4)


@pytest.mark.parametrize(
    ("spans", "complaint"), [([(0, 1), (2, 3)], "no path"), ([(0, 2), (2, 2)], "forwards")]
)
def test_a_broken_graph_is_refused(spans, complaint):
    rows = [Row(start, end, [("a", 0.0)]) for start, end in spans]
    with pytest.raises(ValueError, match=complaint):
        search(random_model(random.Random(0), 1), rows, "viterbi")


@pytest.mark.parametrize(("kind", "beam"), [("beam", 0), ("beam", 10**9), ("viterbi", 3), ("best", None)])
def test_senseless_options_are_refused(kind, beam):
    with pytest.raises(InputError):
        search_options(kind, beam)
