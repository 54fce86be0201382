"""Pruning and mixing."""

import math

import pytest

from chuviet import InputError, LanguageModel
from tests.lm.reference import log_likelihood
from tests.lm.samples import as_backoff, distribution, histories, sentences, train

TEXT, OTHER = sentences(1, 120, words=20), sentences(2, 120, words=30, grammar=3)
HISTORIES = histories(TEXT[:8] + OTHER[:8])


def assert_normalised(model):
    for history in HISTORIES:
        assert sum(distribution(model, history).values()) == pytest.approx(1, abs=1e-4), history


def relative_entropy(model, ngram):
    """What removing one n-gram costs (Stolcke 1998), summed word by word."""
    context, words = ngram[:-1], model.words
    before = {word: 10 ** model.log10(context, word) for word in words}
    lower = {word: 10 ** model.log10(context[1:], word) for word in words}
    backing_off = [word for word in words if word == ngram[-1] or (*context, word) not in model.entries]
    backoff = sum(before[word] for word in backing_off) / sum(lower[word] for word in backing_off)
    change = sum(before[word] * math.log(before[word] / (backoff * lower[word])) for word in backing_off)
    # A sentence starts as often as one ends.
    history = sum(
        model.log10(context[:place], "</s>" if word == "<s>" else word) for place, word in enumerate(context)
    )
    return 10**history * change


@pytest.mark.parametrize("order", [2, 3, 4])
def test_entropy_pruning_equals_brute_force(tmp_path, order):
    model = train(TEXT, order)
    full = as_backoff(model, tmp_path)
    costs = {ngram: relative_entropy(full, ngram) for ngram in full.entries if len(ngram) > 1}

    def needed(threshold):
        return {
            ngram[start:end]
            for ngram, cost in costs.items()
            if cost > threshold
            for end in range(len(ngram) + 1)
            for start in range(end - 1)
        }

    for threshold in (1e-4, 1e-3):
        pruned = model.prune(threshold=threshold)
        kept = {ngram: prob for ngram, (prob, _) in as_backoff(pruned, tmp_path).entries.items() if ngram[1:]}
        assert 0 < len(kept) < len(costs)
        assert needed(threshold * 1.01) <= kept.keys() <= needed(threshold * 0.99)
        assert all(prob == full.entries[ngram][0] for ngram, prob in kept.items())
        assert_normalised(pruned)


@pytest.mark.parametrize("compact", [False, True])
def test_pruning_meets_a_size(tmp_path, compact):
    model = train(sentences(1, 3000, words=200), 4)
    model.prune(size="30K", compact=compact).save(tmp_path / "small.lm")
    assert 0.95 * 30 * 1024 < (tmp_path / "small.lm").stat().st_size <= 30 * 1024
    assert model.prune(size="1G").info["ngrams"] == model.info["ngrams"]


@pytest.mark.parametrize("method", ["kneser-ney", "katz", "mle", "add-k"])
def test_pruning_meets_a_number_of_ngrams(method):
    model = train(TEXT, 3, smoothing=method)
    for wanted in (len(model.vocabulary), 200):
        pruned = model.prune(ngrams=wanted)
        assert 0.85 * wanted <= sum(pruned.info["ngrams"]) <= wanted
        assert_normalised(pruned)


@pytest.mark.parametrize(
    "options", [{}, {"size": 10}, {"ngrams": 3}, {"threshold": -1}, {"size": "1M", "ngrams": 99}], ids=str
)
def test_impossible_pruning_is_refused(options):
    with pytest.raises(InputError):
        train(TEXT).prune(**options)


@pytest.mark.parametrize("method", ["kneser-ney", "katz", "add-k", "mle"])
def test_a_mixture_sums_to_one(method):
    mixed = LanguageModel.mix([train(TEXT, 4, smoothing=method), train(OTHER, 2, compact=False)], [3, 1])
    assert (mixed.order, mixed.info["parameters"]) == (4, {"weights": [0.75, 0.25]})
    assert_normalised(mixed)


def test_a_mixture_interpolates_every_listed_ngram(tmp_path):
    models = [train(TEXT, 3), train(OTHER, 2)]
    parts = [as_backoff(model, tmp_path) for model in models]
    mixed = as_backoff(LanguageModel.mix(models, [0.7, 0.3]), tmp_path).entries
    assert mixed.keys() == parts[0].entries.keys() | parts[1].entries.keys()
    for *context, word in mixed.keys() - {("<s>",)}:
        expected = sum(
            weight * 10 ** part.log10([w if w in [*part.words, "<s>"] else "<unk>" for w in context], word)
            for weight, part in zip([0.7, 0.3], parts, strict=True)
            if word in part.words
        )
        assert 10 ** mixed[(*context, word)][0] == pytest.approx(expected, rel=1e-4)


def test_mixing_a_model_with_itself_changes_nothing():
    model = train(TEXT)
    assert list(LanguageModel.mix([model, model]).score_all(OTHER)) == pytest.approx(
        list(model.score_all(OTHER)), rel=1e-5
    )


def test_em_finds_the_best_weights():
    models = [train(TEXT, 1), train(OTHER, 1)]  # at order 1 a mixture is exact
    dev = [*sentences(3, 60, words=20), *sentences(4, 20, words=30, grammar=3), "lạ"]
    tuned = LanguageModel.mix(models, dev=dev)
    first, _ = tuned.info["parameters"]["weights"]
    for weight in (0.1, first - 0.02, first + 0.02, 0.99):
        assert log_likelihood(LanguageModel.mix(models, [weight, 1 - weight]), dev) < log_likelihood(
            tuned, dev
        )


def test_impossible_mixtures_are_refused():
    model = train(TEXT)
    for models, options in [
        ([model], {}),
        ([model, model], {"weights": [1]}),
        ([model, model], {"weights": [0, 0]}),
        ([model, model], {"weights": [1, 1], "dev": TEXT}),
        ([model, train(TEXT, units="characters")], {}),
    ]:
        with pytest.raises(InputError):
            LanguageModel.mix(models, **options)
