"""A restorer's n-grams: trained anew, or the bundled ones adapted to a user's text."""

import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from chuviet.errors import ChuvietWarning
from chuviet.lm import LanguageModel, NgramCounts
from chuviet.lm._preparation import Preparation
from chuviet.lm.ngram._editing import Pruner, entropy_importance, mix, tune_weights
from chuviet.lm.ngram._model import Ngram
from chuviet.store._building import build
from chuviet.tasks.restorer._array_names import CASE_SHARES, ENGLISH, FROM_BUNDLED
from chuviet.tasks.restorer._model import RestorerModel
from chuviet.training.restorer._words import case_shares, choose_vocabulary, english_runs, english_table

# What turns text into keys. The counting is given keys, and so cannot record this itself.
AS_KEYS = Preparation("tokens", vietnamese=True, lowercase=True)
# At the bundled size, a fourth order is no more accurate, and slower.
ORDER = 3
# With the three markers, a word's id fits in 14 bits.
VOCABULARY = 2**14 - 3
PROBABILITY_BITS, BACKOFF_BITS = 6, 4
# Beyond these limits, the likeliest weight for a user's text would cost other text more than it gains.
LEAST_WEIGHT, MOST_WEIGHT = 0.05, 0.7


class Ngrams(NamedTuple):
    model: Ngram
    facts: Mapping[str, bytes | memoryview]

    def save(self, path: Path | None, more: Mapping[str, bytes | memoryview] | None = None) -> Ngram:
        """In compact form; without a path, in a nameless file."""
        extras = {**self.facts, **(more or {})}

        def write(file: BinaryIO) -> None:
            self.model.write_compact(file, PROBABILITY_BITS, BACKOFF_BITS, extras, AS_KEYS)

        return Ngram(build(write, path))


def train_ngrams(
    files: list[Path], size: int, threads: int, groups: Sequence[list[Path]] = (), dev: bytes = b""
) -> Ngrams:
    """From files of keys to a model of at most `size` bytes.

    With `groups` of the files, it mixes a model of each, with the weights that make `dev` likeliest.
    """
    cased = NgramCounts(files, 2, threads=threads)
    vocabulary = choose_vocabulary(cased, VOCABULARY)
    parts = [_estimate(group, threads, vocabulary) for group in groups or [files]]
    full = mix(parts, tune_weights(parts, [dev]), threads) if groups else parts[0]
    facts = {
        CASE_SHARES: case_shares(cased, full.words),
        ENGLISH: english_table(english_runs(files, full.words), full.words),
    }

    def finish(model: Ngram) -> Ngram:
        return Ngrams(model, facts).save(None)

    pruner = Pruner(full, entropy_importance(full, threads), threads)
    return Ngrams(pruner.above(pruner.within(size, finish).manifest["entropy_threshold"]), facts)


def likeliest_weight(
    base: RestorerModel, sentences: Sequence[str], dev: Sequence[str], threads: int
) -> float:
    """The share of a mixture that a model of `sentences` deserves, judged on `dev`."""
    own = _estimate([(sentence,) for sentence in sentences], threads)
    # The first model prepares `dev`, whose classes, such as <num>, must not be split into tokens again.
    weight = tune_weights([own, base.ngram], ["\n".join(dev).encode()])[0]
    return min(max(weight, LEAST_WEIGHT), MOST_WEIGHT)


def adapt_ngrams(base: RestorerModel, file: Path, weight: float, threads: int) -> Ngrams:
    mixed = mix([base.ngram, _estimate([file], threads)], [1 - weight, weight], threads)
    known = base.ngram.words, base.ngram.extras[CASE_SHARES]
    shares = case_shares(NgramCounts([file], 2, threads=threads), mixed.words, known)
    lists = {FROM_BUNDLED: b""} if base.from_bundled else {}
    return Ngrams(mixed, {CASE_SHARES: shares, ENGLISH: base.english, **lists})


def _estimate(
    corpus: list[Path] | list[tuple[str]],
    threads: int,
    vocabulary: list[str] | None = None,
) -> Ngram:
    with warnings.catch_warnings():
        # A short text leaves too few counts for discounts; the fallback serves a restorer well.
        warnings.simplefilter("ignore", ChuvietWarning)
        model = LanguageModel.train(corpus, ORDER, lowercase=True, vocabulary=vocabulary, threads=threads)
    return model._ngram
