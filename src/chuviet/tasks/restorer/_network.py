"""The restorer's network at inference: table look-ups around an encoder in ONNX Runtime."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chuviet import _native
from chuviet.errors import InputError, ModelError
from chuviet.lm._onnx import open_session
from chuviet.tasks._mark_classes import CLASSES, COMPATIBLE
from chuviet.tasks._vector_table import Indices
from chuviet.tasks.restorer._network_features import BOUNDARY, WINDOW, Tokens
from chuviet.tasks.restorer._network_weights import NetworkWeights

# The log probability of a class that training never saw on a word, and the least of any class.
FLOOR = -20.0
# The context that a window of a long sentence has on each side of the tokens that it scores.
MARGIN = 16
# Near the size of the processor's cache. Smaller batches pay for more steps of the LSTM.
BATCH_TOKENS = 1024
CACHED_KEYS = 1 << 16
# The search adds scores up in single precision, and cannot compare infinite ones.
LARGEST_SCORE = 1e6


class _Window(NamedTuple):
    """Token positions: the network reads from `start`, and its scores count from `first` up to `end`."""

    start: int
    first: int
    end: int


def _windows(offset: int, length: int) -> Iterator[_Window]:
    """Windows of `min(length, WINDOW)` tokens that score each token of a sentence once."""
    first, stop = offset, offset + length
    while first < stop:
        start = max(offset, min(first - MARGIN, stop - WINDOW))
        end = stop if start + WINDOW >= stop else start + WINDOW - MARGIN
        yield _Window(start, first, end)
        first = end


class Network:
    """Scores the mark classes of every token. Threads may share one instance.

    A sentence gets the same bits in any batch: nothing is padded, and no sum runs across sentences.
    """

    def __init__(self, weights: NetworkWeights) -> None:
        self._widths = {name: table.values.shape[1] for name, table in weights.tables.items()}
        self._tables = _native.NetworkTables(weights.tables, weights.vocabulary, BOUNDARY, COMPATIBLE)
        self._describe = lru_cache(CACHED_KEYS)(weights.vocabulary.describe)
        try:
            self._session = open_session(weights.encoder)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise InputError("its network cannot be read") from error

    @classmethod
    def from_buffers(cls, buffers: Mapping[str, bytes | memoryview]) -> "Network":
        return cls(NetworkWeights.from_buffers(buffers))

    def scorer(self, weight: float, prior: float, floor: float) -> Callable[[bytes], NDArray[np.float32]]:
        """The MarkScorer of native/restore/network_scores.h."""

        def score(keys: bytes) -> NDArray[np.float32]:
            sentences = [line.split(" ") for line in keys.decode().split("\n")[:-1]]
            scores = self.log_probabilities(sentences, prior, floor)
            scores *= np.float32(weight / np.log(10))
            if not -LARGEST_SCORE < scores.min(initial=0) <= scores.max(initial=0) < LARGEST_SCORE:
                raise ModelError("the restorer's network is corrupt: its scores are out of range")
            return scores

        return score

    def log_probabilities(
        self, sentences: Sequence[Sequence[str]], prior: float = 0.0, floor: float = FLOOR
    ) -> NDArray[np.float32]:
        """[tokens, CLASSES] for the keys of all the sentences in turn, as typed.

        Each form loses `prior` times its log frequency. Classes that drop a typed mark get `floor`.
        A row is all zeros where the network has no opinion:
        on punctuation, on unknown words and on words that never take marks.
        """
        return self._by_token(sentences, CLASSES, lambda tokens: self._score(tokens, prior, floor))

    def states(self, sentences: Sequence[Sequence[str]]) -> NDArray[np.float32]:
        """For each token, the vector whose product with a form's vector scores that form."""
        return self._by_token(sentences, self._widths["forms"], self._encode)

    def _by_token(
        self, sentences: Sequence[Sequence[str]], width: int, rows: Callable[[Tokens], NDArray[np.float32]]
    ) -> NDArray[np.float32]:
        """`rows` takes a batch of [length, sentences], and gives [length * sentences, width]."""
        described = chain.from_iterable(map(self._describe, chain.from_iterable(sentences)))
        tokens = Tokens(*np.fromiter(described, np.int64).reshape(-1, 3).T)
        by_length: defaultdict[int, list[_Window]] = defaultdict(list)
        offset = 0
        for sentence in sentences:
            by_length[min(len(sentence), WINDOW)] += _windows(offset, len(sentence))
            offset += len(sentence)
        by_length.pop(0, None)

        result = np.empty((offset, width), np.float32)
        for length, windows in by_length.items():
            step = BATCH_TOKENS // length
            for at in range(0, len(windows), step):
                start, first, end = np.array(windows[at : at + step]).T
                positions: Indices = start + np.arange(length)[:, None]
                scored = (positions >= first) & (positions < end)
                result[positions[scored]] = rows(tokens.take(positions))[scored.ravel()]
        return result

    def _encode(self, tokens: Tokens) -> NDArray[np.float32]:
        length, sentences = tokens.words.shape
        vectors = np.zeros((length, sentences, self._widths["words"]), np.float32)
        pairs = np.zeros((length + 1, sentences, self._widths["pairs"]), np.float32)
        self._tables.add_inputs(tokens, vectors, pairs)
        try:
            states: NDArray[np.float32] = self._session.run(None, {"tokens": vectors, "pairs": pairs})[0]
            return states.reshape(length * sentences, self._widths["forms"])
        except Exception as error:  # some damage shows only when the graph runs
            raise ModelError("the restorer's network is corrupt: it cannot be run") from error

    def _score(self, tokens: Tokens, prior: float, floor: float) -> NDArray[np.float32]:
        scores = np.empty((tokens.words.size, CLASSES), np.float32)
        self._tables.score(tokens, self._encode(tokens), prior, floor, scores)
        return scores
