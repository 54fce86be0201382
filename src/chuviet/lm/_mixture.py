"""A mixture with a neural part. It cannot be merged into n-grams, so every query asks each part.

Its vocabulary is the union of theirs. A part's <unk> stands for all the words that the part lacks, so
its probability is divided evenly between those words and the mixture's own <unk>. The mixture then sums
to 1, and a small vocabulary earns nothing by calling many words unknown.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import chain, tee
from typing import Any, BinaryIO

import numpy as np

from chuviet._forks import cached_property
from chuviet.lm._arrays import Array
from chuviet.lm._predictor import ListedScores, Predictor, Scores, checked_scores
from chuviet.lm.ngram._editing import likeliest_weights
from chuviet.lm.ngram._model import UNKNOWN
from chuviet.lm.ngram._smoothing import check_weights
from chuviet.store._building import build
from chuviet.store._container import Container, ContainerWriter


def pack(parts: Sequence[Predictor], weights: list[float]) -> Container:
    """The parts' files are embedded whole, so the mixture needs no other."""

    def write(file: BinaryIO) -> None:
        writer = ContainerWriter(file)
        for number, part in enumerate(parts):
            try:
                writer.add(f"part{number}", part.container.bytes)
            finally:
                part.container.check_unchanged()
        writer.finish({"kind": "mixture", "parameters": {"weights": weights}})

    return build(write)


def tune_weights(parts: Sequence[Predictor], dev: list[bytes]) -> list[float]:
    shares = _unknown_shares(parts, _all_words(parts))
    blocks = [_terminated(parts[0].preparation.apply(block)) for block in dev]
    tables = [
        _probabilities([part.score_lines(block, True, True).by_word() for part in parts], shares)[0]
        for block in blocks
    ]
    return likeliest_weights(np.concatenate(tables, axis=1))


class Mixture:
    def __init__(self, container: Container, open_part: Callable[[Container], Predictor]) -> None:
        self.container = container
        with container.reading():
            self._weights = np.array(check_weights(container.manifest["parameters"]["weights"]))
            inner = [container.embedded(f"part{number}") for number in range(len(self._weights))]
            self._parts = [open_part(part) for part in inner]
        self.preparation = self._parts[0].preparation
        self.words = _all_words(self._parts)
        self._shares = _unknown_shares(self._parts, self.words)

    def info(self) -> dict[str, Any]:
        return self.container.manifest | {
            "vocabulary": len(self.words),
            "bytes": len(self.container.bytes),
            "preparation": self.preparation._asdict(),
            "parts": [part.info() for part in self._parts],
        }

    def knows(self, word: bytes) -> bool:
        return any(part.knows(word) for part in self._parts)

    def score_lines(self, text: bytes, bos: bool, eos: bool) -> ListedScores:
        return self._combine([part.score_lines(_terminated(text), bos, eos) for part in self._parts])

    def score_running(self, blocks: Iterable[bytes]) -> Iterator[ListedScores]:
        copies = tee(map(_terminated, blocks), len(self._parts))
        runs = [part.score_running(copy) for part, copy in zip(self._parts, copies, strict=True)]
        return map(self._combine, zip(*runs, strict=True))

    def _combine(self, by_part: Sequence[Scores]) -> ListedScores:
        lines = [scores.by_word() for scores in by_part]
        probs, lengths, unknown = _probabilities(lines, self._shares)
        columns = self._mixed_log10(probs), lengths.max(axis=0), unknown.all(axis=0)
        tokens = zip(*(column.tolist() for column in columns), strict=True)
        return ListedScores([[next(tokens) for _ in line] for line in lines[0]])

    def _mixed_log10(self, probs: Array) -> Array:
        # Not a matrix product, whose rounding would depend on a token's place in its batch.
        with np.errstate(divide="ignore"):
            return checked_scores(np.log10((self._weights[:, None] * probs).sum(axis=0)), self.container)

    def state_after(self, words: list[str], *, bos: bool = True) -> list[Any]:
        return [part.state_after(words, bos=bos) for part in self._parts]

    def advance(self, state: list[Any], word: str) -> list[Any]:
        return [part.advance(own, word) for part, own in zip(self._parts, state, strict=True)]

    def state_key(self, state: list[Any]) -> Hashable:
        return tuple(part.state_key(own) for part, own in zip(self._parts, state, strict=True))

    def distribution(self, state: list[Any]) -> Array:
        rows = []
        for part, own, share, ids in zip(self._parts, state, self._shares, self._ids_in_parts, strict=True):
            probs = np.exp(part.distribution(own).astype(float) * math.log(10))
            probs[UNKNOWN] *= share
            rows.append(probs[ids])
        return self._mixed_log10(np.array(rows))

    @cached_property
    def _ids_in_parts(self) -> list[Array]:
        indexes = ({word: place for place, word in enumerate(part.words)} for part in self._parts)
        return [np.array([index.get(word, UNKNOWN) for word in self.words]) for index in indexes]


def _all_words(parts: Sequence[Predictor]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(chain.from_iterable(part.words for part in parts)))


def _unknown_shares(parts: Sequence[Predictor], words: Sequence[str]) -> Array:
    return np.array([1 / (1 + len(words) - len(part.words)) for part in parts])


def _probabilities(lines_by_part: list[list[list[Any]]], shares: Array) -> tuple[Array, Array, Array]:
    """Probability in the shared vocabulary, n-gram length and being unknown, each [parts, tokens]."""
    tokens = np.array([list(chain.from_iterable(lines)) for lines in lines_by_part], float)
    log10, lengths, unknown = np.moveaxis(tokens.reshape(len(shares), -1, 3), 2, 0)
    return 10**log10 * np.where(unknown, shares[:, None], 1), lengths.astype(int), unknown.astype(bool)


def _terminated(text: bytes) -> bytes:
    return text and text.removesuffix(b"\n") + b"\n"
