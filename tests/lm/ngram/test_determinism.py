"""The model is the same however the work was divided."""

import random

import pytest

from chuviet import ChuvietWarning, LanguageModel, _native
from chuviet.lm import NgramCounts
from tests.lm.reference import count_ngrams
from tests.lm.samples import arrays, sentences, train, write_lines


def many_words():
    return [*sentences(1, 2000), *(" ".join(f"w{n + i}" for i in range(12)) for n in range(0, 70_000, 10))]


def one_giant_word():
    rng = random.Random(1)
    return [" ".join(f"a a{rng.randrange(300)}" for _ in range(30)) for _ in range(3000)]


@pytest.mark.parametrize(
    ("make", "order", "options"),
    [
        (lambda: sentences(1, 4000, words=2000) * 12, 5, {"prune": [0, 12]}),
        (lambda: sentences(1, 500, longest=70), 32, {}),
        (many_words, 4, {}),
        (one_giant_word, 3, {"smoothing": "katz"}),
        (lambda: ["a " * 150_000], 6, {"smoothing": "witten-bell"}),
    ],
    ids=["several blocks", "order 32", "over 65,536 words", "giant shard", "one long line"],
)
def test_threads_and_memory_change_no_byte(tmp_path, make, order, options):
    corpus = write_lines(tmp_path / "corpus.txt", make())
    expected = arrays(train(corpus, order, threads=1, **options))
    for threads, memory in [(5, "2G"), (1, "300K"), (3, "2M")]:
        model = train(corpus, order, threads=threads, memory=memory, temp_dir=tmp_path, **options)
        assert (arrays(model) == expected) is True, (threads, memory)
    assert list(tmp_path.iterdir()) == [corpus]


@pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")
@pytest.mark.parametrize(
    ("make", "order"), [(lambda: sentences(1, 60, longest=70), 32), (many_words, 2), (one_giant_word, 3)]
)
def test_spilled_counts_are_right(make, order, monkeypatch):
    made, counter = [], _native.Counts
    monkeypatch.setattr(_native, "Counts", lambda *arguments: made.append(counter(*arguments)) or made[0])
    text = make()
    counts = dict(NgramCounts(text, order, memory="300K"))
    assert made[0].spilled_bytes > 0
    assert counts.pop(("<s>",)) == len(text)
    assert (counts == count_ngrams(text, order)) is True


def test_the_order_of_sentences_changes_no_byte():
    assert arrays(train(sentences(1))) == arrays(train(sentences(1)[::-1]))


def test_an_impossible_cap_is_reported():
    with pytest.warns(ChuvietWarning, match="cannot be met"):
        LanguageModel.train(["a b"], smoothing="mle", memory="1M")
