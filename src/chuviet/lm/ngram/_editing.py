"""New models from finished ones: entropy pruning and mixing."""

from collections.abc import Callable, Sequence

import numpy as np

from chuviet import _native
from chuviet.errors import InputError
from chuviet.lm._arrays import Array
from chuviet.lm.ngram._model import BEGIN, NO_WORD, UNKNOWN, Ngram, from_tables
from chuviet.store._building import build


def entropy_importance(model: Ngram, threads: int) -> list[Array]:
    importance = [np.zeros(size, np.float32) for size in model.native.sizes()]
    _native.measure_entropy(model.native, importance, threads)
    return importance


class Pruner:
    """Keeps the most important n-grams, and whatever shorter ones they rest on."""

    def __init__(self, model: Ngram, importance: list[Array], threads: int) -> None:
        _native.protect_parts(model.native, importance, threads)
        self._model, self._importance, self._threads = model, importance, threads
        self._ranked = np.sort(np.concatenate([np.empty(0, np.float32), *importance[1:]]))[::-1]

    def above(self, threshold: float) -> Ngram:
        tables = _native.keep_above(self._model.native, self._importance, threshold, self._threads)
        return from_tables(
            tables, self._model.manifest | {"entropy_threshold": threshold}, self._model.extras
        )

    def keeping(self, ngrams: int) -> Ngram:
        """At most this many beyond the unigrams."""
        return self.above(float(self._ranked[ngrams]) if ngrams < len(self._ranked) else -1.0)

    def within(self, size: int, finish: Callable[[Ngram], Ngram] = lambda model: model) -> Ngram:
        """The largest model, to within 1%, whose file takes at most `size` bytes after `finish`."""

        def attempt(ngrams: int) -> tuple[Ngram, int]:
            model = finish(self.keeping(ngrams))
            return model, len(model.container.bytes)

        low, (best, low_size) = 0, attempt(0)
        if low_size > size:
            raise InputError(
                f"the unigrams alone take {low_size:,} bytes, more than {size:,}; use a smaller vocabulary"
            )
        high, slope = len(self._ranked) + 1, 8.0
        while high - low > 1 and low_size < 0.99 * size:
            guess = min(max(low + int((0.997 * size - low_size) / slope), low + 1), high - 1)
            model, guess_size = attempt(guess)
            slope = max((guess_size - low_size) / (guess - low), slope / 4, 0.5)
            if guess_size <= size:
                low, best, low_size = guess, model, guess_size
            else:
                high = guess
        return best


def compacted(model: Ngram) -> Ngram:
    return Ngram(build(model.write_compact))


def mix(models: Sequence[Ngram], weights: list[float], threads: int) -> Ngram:
    used = [(model, weight) for model, weight in zip(models, weights, strict=True) if weight]
    tables = _native.mix([model.native for model, _ in used], [weight for _, weight in used], threads)
    manifest = {
        "preparation": models[0].preparation._asdict(),
        "suffix_closed": all(model.manifest["suffix_closed"] for model in models),
        "smoothing": "mixture",
        "parameters": {"weights": weights},
        "sources": [source for model in models for source in model.manifest.get("sources", [])],
    }
    return from_tables(tables, manifest)


def tune_weights(models: Sequence[Ngram], dev: list[bytes]) -> list[float]:
    """The weights under which dev text is likeliest."""
    text = b"".join(models[0].preparation.apply(block).removesuffix(b"\n") + b"\n" for block in dev)
    probs, unknown = [], []
    for model in models:
        scores = model.native.score_lines(text, True, True, True)
        words = np.frombuffer(scores.words(), np.uint32)
        predicted = (words != NO_WORD) & (words != BEGIN)
        probs.append(10 ** np.frombuffer(scores.scores(), np.float32)[::2][predicted].astype(float))
        unknown.append(words[predicted] == UNKNOWN)
    # As in the mixture, a model gives nothing to a word that only the others know.
    return likeliest_weights(np.where(np.array(unknown) & ~np.all(unknown, axis=0), 0, probs))


def likeliest_weights(table: Array) -> list[float]:
    """By EM, from each model's probability of each token: [models, tokens]."""
    table = table[:, table.any(axis=0)]
    if not table.size:
        raise InputError("every word of the dev text has probability 0")
    weights = np.full(len(table), 1 / len(table))
    for _ in range(500):
        updated = weights * (table @ (1 / (weights @ table))) / table.shape[1]
        settled, weights = np.abs(updated - weights).max() < 1e-6, updated
        if settled:
            break
    return [float(weight) for weight in weights]
