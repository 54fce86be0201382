from collections import Counter
from itertools import product

import pytest

from chuviet import InputError
from tests.lm.samples import sentences, train

STORY = ["a b c"] * 2 + ["a b d"] * 2 + ["a b e"] * 2 + ["a f"] * 4


def test_next_words_are_ranked_and_agree_with_scoring():
    model = train(sentences(1))
    everything = model.next("từ0 từ1", None)
    assert model.next("từ0 từ1", 3) == everything[:3]
    assert sorted(everything, key=lambda word: -word.probability) == everything
    assert {word for word, _ in everything} == set(model.vocabulary) - {"<s>"}
    for word, probability in everything:
        assert 10 ** model.score_words(f"từ0 từ1 {word}")[2].log10 == pytest.approx(probability, rel=1e-5)


def test_beam_search_finds_what_greedy_misses():
    model = train(STORY, 2, smoothing="mle")
    assert model.generate(search="greedy").startswith("a b ")
    assert model.generate(search="beam", beam=1) == model.generate(search="greedy")
    assert model.generate(search="beam", beam=2) == "a f"


@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_equals_brute_force(seed):
    model = train([line + " từ3 từ1" for line in sentences(seed, 30, words=4)], 3)
    words = model.vocabulary[3:]
    endings = [ending for length in range(5) for ending in product(words, repeat=length)]
    best = max(model.score(" ".join(["từ0", *ending])) for ending in endings)
    assert model.score(model.generate("từ0", search="beam", beam=300, max_words=5)) == pytest.approx(best)


@pytest.mark.parametrize(
    ("options", "share"),
    [({}, 0.6), ({"temperature": 0.25}, 0.835), ({"top_k": 1}, 1), ({"temperature": 1e-9}, 1)],
)
def test_samples_follow_the_distribution(options, share):
    model = train(STORY, 2, smoothing="mle")
    drawn = Counter(model.generate("a", max_words=1, seed=seed, **options) for seed in range(600))
    assert drawn.keys() <= {"a b", "a f"}
    assert drawn["a b"] / 600 == pytest.approx(share, abs=0.06)


def test_samples_repeat_by_seed_and_hold_no_markers():
    model = train(sentences(1), min_count=20)
    samples = [model.generate(seed=seed, max_words=6, temperature=2) for seed in range(40)]
    assert samples == [model.generate(seed=seed, max_words=6, temperature=2) for seed in range(40)]
    assert len(set(samples)) > 20
    assert "<" not in "".join(samples)
    assert max(len(sample.split()) for sample in samples) == 6


def test_the_prompt_stays_as_typed():
    assert train(["tôi đi học"], lowercase=True).generate("TÔI  đi", search="greedy") == "TÔI  đi học"
    letters = train(["tôi đi học"], 4, units="characters")
    assert [letters.generate(prompt, search="greedy") for prompt in ("tô", "tôi ", "")] == ["tôi đi học"] * 3


@pytest.mark.parametrize(
    "options", [{"search": "x"}, {"beam": 0}, {"temperature": 0}, {"top_k": 0}, {"max_words": -1}], ids=str
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        train(STORY).generate(**options)
