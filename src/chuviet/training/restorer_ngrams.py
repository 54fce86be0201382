"""A restorer's n-grams: trained anew, or the bundled ones adapted to a user's text."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from chuviet.errors import ChuvietWarning
from chuviet.lm import LanguageModel, NgramCounts
from chuviet.lm._editing import Pruner, entropy_importance, mix, tune_weights
from chuviet.lm._ngram import Ngram, build
from chuviet.tasks._restorer_model import CASE_SHARES, ENGLISH, RestorerModel
from chuviet.training.restorer_doubt import measure_use, restoration_importance
from chuviet.training.restorer_words import case_shares, choose_vocabulary, english_runs, english_table

ORDER = 4
# With the three markers, a word's id fits in 14 bits.
VOCABULARY = 2**14 - 3
PROBABILITY_BITS, BACKOFF_BITS = 6, 4
# The size of the model whose doubts choose the n-grams to keep.
SCOUT_NGRAMS = 1_000_000
# Beyond these limits, the likeliest weight for a user's text would cost other text more than it gains.
LEAST_WEIGHT, MOST_WEIGHT = 0.05, 0.7


class Ngrams(NamedTuple):
    model: Ngram
    facts: Mapping[str, bytes | memoryview]

    def save(self, path: Path | None, more: Mapping[str, bytes | memoryview] | None = None) -> Ngram:
        """In compact form; without a path, in a nameless file."""
        extras = {**self.facts, **(more or {})}
        return Ngram(
            build(lambda file: self.model.write_compact(file, PROBABILITY_BITS, BACKOFF_BITS, extras), path)
        )


def train_ngrams(weights: Mapping[Path, float], size: int, threads: int) -> Ngrams:
    """From files of keys, each with how much its errors matter, to a model of at most `size` bytes."""
    files = list(weights)
    cased = NgramCounts(files, 2, threads=threads)
    # In a large corpus, the longest n-grams seen once would never be kept, and only cost time.
    prune = [0] * (ORDER - 1) + [1] if sum(file.stat().st_size for file in files) > size else []
    full = _estimate(files, threads, choose_vocabulary(cased, VOCABULARY), prune)
    facts = {
        CASE_SHARES: case_shares(cased, full.words),
        ENGLISH: english_table(english_runs(files, full.words)),
    }

    def finish(model: Ngram) -> Ngram:
        return Ngrams(model, facts).save(None)

    if len(finish(full).container.bytes) <= size:
        return Ngrams(full, facts)
    scout = Pruner(full, entropy_importance(full, threads), threads).keeping(SCOUT_NGRAMS)
    importance = restoration_importance(full, *measure_use(full, scout, weights, threads), threads)
    pruner = Pruner(full, importance, threads)
    return Ngrams(pruner.above(pruner.within(size, finish).manifest["entropy_threshold"]), facts)


def likeliest_weight(base: RestorerModel, sentences: Sequence[str], dev: Sequence[str], threads: int) -> float:
    """The share of a mixture that a model of `sentences` deserves, judged on `dev`."""
    own = _estimate([(sentence,) for sentence in sentences], threads)
    weight = tune_weights([base.ngram, own], ["\n".join(dev).encode()])[1]
    return min(max(weight, LEAST_WEIGHT), MOST_WEIGHT)


def adapt_ngrams(base: RestorerModel, file: Path, weight: float, threads: int) -> Ngrams:
    mixed = mix([base.ngram, _estimate([file], threads)], [1 - weight, weight], threads)
    known = base.ngram.words, base.ngram.extras[CASE_SHARES]
    shares = case_shares(NgramCounts([file], 2, threads=threads), mixed.words, known)
    return Ngrams(mixed, {CASE_SHARES: shares, ENGLISH: base.english})


def _estimate(
    corpus: list[Path] | list[tuple[str]],
    threads: int,
    vocabulary: list[str] | None = None,
    prune: Sequence[int] = (),
) -> Ngram:
    with warnings.catch_warnings():
        # A short text leaves too few counts for discounts; the fallback serves a restorer well.
        warnings.simplefilter("ignore", ChuvietWarning)
        model = LanguageModel.train(
            corpus, ORDER, lowercase=True, vocabulary=vocabulary, prune=prune, threads=threads
        )
    return model._ngram
