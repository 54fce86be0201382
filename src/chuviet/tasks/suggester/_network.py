"""The suggester's network in use: it corrects the n-grams' scores from all that they cannot see.

A word's score gains from four things: its own vector, the vector of the pair that it would end, having been
written earlier, and how far the network trusts the n-grams at this place.
"""

import math
import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chuviet._forks import no_fork
from chuviet.errors import ModelError
from chuviet.lm._onnx import open_session
from chuviet.lm.ngram._model import BEGIN, Ngram
from chuviet.store._container import Container
from chuviet.tasks._mark_classes import CASES, letter_case
from chuviet.tasks._vector_table import Table
from chuviet.tasks.suggester._network_features import REPEATS, WINDOW, Vocabulary, repeats

TABLES = ("words", "styles", "pairs")
_KEPT_READINGS = 128  # of 30 KB each
# A sentence that is longer than the window is read from a start that moves only once in so many words.
_STRIDE = 16

Floats = NDArray[np.float32]
_Tokens = tuple[tuple[int, int], ...]  # rows and letter cases


class Mixing(NamedTuple):
    """The weights of the n-grams' log probabilities and of what the network adds."""

    ngrams: float = 1.0
    network: float = 1.0


class _Reading(NamedTuple):
    """What the graph gives after the last token."""

    state: Floats
    word_scores: Floats
    pair_query: Floats
    gates: Floats


class Network:
    """Threads may share one. It keeps its last readings, so that a keystroke costs one word at most."""

    def __init__(self, container: Container, ngram: Ngram) -> None:
        self._name, self._ngram = container.name, ngram
        with container.reading():
            arrays = container.arrays
            self._mixing = Mixing(*map(float, container.manifest["mixing"]))
            self._vocabulary = Vocabulary.from_arrays(arrays)
            self._tables = {name: stored_table(container, name) for name in TABLES}
            graph = arrays["encoder"]
            sizes = [len(self._vocabulary.words), CASES, len(self._vocabulary.pairs) + 1]
            if [len(table.scales) for table in self._tables.values()] != sizes or sizes[-1] < 2:
                raise ValueError("its tables do not fit together")
        try:
            self._session = open_session(graph)
            shape = self._session.get_inputs()[1].shape
            if math.prod(shape) > len(graph):
                raise ValueError("its state is larger than its weights")
            self._blank = np.zeros(shape, np.float32)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"{self._name} is corrupt: its network cannot be read") from error
        self._rows = self._vocabulary.rows_of(ngram.words)
        self._readings: OrderedDict[_Tokens, _Reading] = OrderedDict()
        self._lock = threading.Lock()

    def probabilities(self, history: Sequence[str], scores: Floats) -> Floats:
        """By word id, from the n-grams' natural logs after `history`."""
        words = np.array([self._ngram.native.word_id(word.lower().encode()) for word in history])
        start = _window_start(words)
        tokens = tuple(
            zip(self._rows[words[start:]].tolist(), map(letter_case, history[start:]), strict=True)
        )
        opening = () if words[start] == BEGIN else ((BEGIN, letter_case("<s>")),)
        try:
            with no_fork:
                reading = self._read(opening + tokens)
            mixed = self._mixing.network * self._added(reading, words, scores) + self._mixing.ngrams * scores
        except Exception as error:  # some damage shows only when the graph runs
            raise ModelError(f"{self._name} is corrupt: its network cannot be run") from error
        mixed[BEGIN] = -np.inf
        if not math.isfinite(highest := mixed.max()):
            raise ModelError(f"{self._name} is corrupt: its scores are out of range")
        probabilities: Floats = np.exp(mixed - highest)
        probabilities /= probabilities.sum()
        return probabilities

    def _added(self, reading: _Reading, words: NDArray[np.int64], scores: Floats) -> Floats:
        vocabulary, gates, last = self._vocabulary, reading.gates, self._rows[words[-1]]
        pairs = np.arange(vocabulary.starts[last], vocabulary.starts[last + 1])
        by_row = reading.word_scores.copy()
        by_row[vocabulary.rights[pairs]] += np.einsum(
            "ij,j->i", self._tables["pairs"].rows(pairs + 1), reading.pair_query
        )
        added: Floats = by_row.take(self._rows) + gates[0] * scores
        _, met, kinds = repeats(words[None], 1)
        added[met] += gates[1 + kinds] + gates[1 + REPEATS + kinds] * scores[met]
        return added

    def _read(self, tokens: _Tokens) -> _Reading:
        with self._lock:
            known = next((size for size in range(len(tokens), 0, -1) if tokens[:size] in self._readings), 0)
            before = self._readings[tokens[:known]] if known else None
            if before:
                self._readings.move_to_end(tokens[:known])
        if before and known == len(tokens):
            return before
        (rows, cases), tables = np.array(tokens).T, self._tables
        vectors = tables["words"].rows(rows[known:]) + tables["styles"].rows(cases[known:])
        ended = tables["pairs"].rows(self._vocabulary.pair_rows(rows)[known:])
        inputs: dict[str, Any] = {
            "vectors": np.concatenate([vectors, ended], axis=1),
            "state": before.state if before else self._blank,
        }
        reading = _Reading(*self._session.run(None, inputs))
        with self._lock:
            self._readings[tokens] = reading
            if len(self._readings) > _KEPT_READINGS:
                self._readings.popitem(last=False)
        return reading


def _window_start(words: NDArray[np.int64]) -> int:
    """The first sentence that opens within the window, or else a place in the one that fills it."""
    least = max(0, len(words) - WINDOW)
    openings = np.flatnonzero(words == BEGIN)
    if openings[-1] >= least:
        return int(openings[openings >= least][0])
    return least + int(openings[-1] - least) % _STRIDE


def stored_table(container: Container, name: str) -> Table:
    scales = np.frombuffer(container.arrays[f"{name}.scales"], "<f4")
    return Table(np.frombuffer(container.arrays[f"{name}.values"], np.int8).reshape(len(scales), -1), scales)
