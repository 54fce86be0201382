"""A recurrent language model, run by ONNX Runtime without torch.

The graph reads `words` [time] and `state` [parts, 1, size]. It returns `next_state`, and `log_probs`
[time, vocabulary]: the natural log of the next-word distribution after each word.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chuviet._forks import no_fork
from chuviet.errors import InputError, ModelError
from chuviet.lm._onnx import open_session

MARKERS = ("<unk>", "<s>", "</s>")
UNK, BOS, EOS = range(3)

# Words per run of the graph. It bounds memory, however long the line is.
_WINDOW = 128
_LOG10_E = math.log10(math.e)

Scores = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class RnnState:
    """What the network has read. Opaque, and never changed, so one state may be continued in many ways."""

    # The last word stays unread until its prediction is wanted, since one run both reads and predicts.
    _memory: NDArray[np.float32]
    _unread: int


def word_ids(vocabulary: Sequence[str]) -> dict[str, int]:
    """Map each word to its id. `<s>` is left out: it is never predicted, so in text it is unknown."""
    return {word: index for index, word in enumerate(vocabulary) if index != BOS}


class RnnModel:
    """Scores and predictions in log10. Safe to share between threads.

    Every line is run alone on one thread, so its scores are the same to the bit in any batch and with any
    thread count.
    """

    def __init__(self, onnx: bytes, vocabulary: Sequence[str]) -> None:
        self.vocabulary = tuple(vocabulary)
        if self.vocabulary[: len(MARKERS)] != MARKERS:
            raise InputError(f"an RNN model's vocabulary must begin with {' '.join(MARKERS)}")
        if len(set(self.vocabulary)) < len(self.vocabulary):
            raise InputError("the RNN model's vocabulary lists a word twice")
        self._ids = word_ids(self.vocabulary)

        try:
            self._session = open_session(onnx)
            shapes = {v.name: v.shape for v in (*self._session.get_inputs(), *self._session.get_outputs())}
            if 4 * math.prod(shapes["state"]) > len(onnx):
                raise ValueError("its state is larger than its weights")
            self._blank = np.zeros(shapes["state"], np.float32)
            predicted = shapes["log_probs"][1]
        except Exception as error:  # ONNX Runtime's errors have no narrower common base.
            raise InputError(f"the RNN model is damaged, or is not a language model: {error}") from error
        if predicted != len(self.vocabulary):
            raise InputError(
                f"the RNN model predicts {predicted} words, but its vocabulary has {len(self.vocabulary)}"
            )

    def __contains__(self, word: object) -> bool:
        """Whether `word` has a probability of its own. As in KenLM, `<unk>` itself counts as unknown."""
        return isinstance(word, str) and self.index(word) != UNK

    def index(self, word: str) -> int:
        """The place of `word` in `vocabulary` and in a distribution; that of `<unk>` if it is unknown."""
        return self._ids.get(word, UNK)

    def start(self, *, bos: bool = True) -> RnnState:
        """The state at the start of a line or, without `bos`, after a word about which nothing is known."""
        return RnnState(self._blank, BOS if bos else UNK)

    def distribution(self, state: RnnState) -> Scores:
        """The log10 probability of every word of `vocabulary` coming next; that of `<s>` is -inf."""
        log_probs, _ = self._run([state._unread], state._memory)
        scores: Scores = log_probs[0].astype(np.float64) * _LOG10_E
        scores[BOS] = -math.inf
        return scores

    def read(self, state: RnnState, words: Sequence[str]) -> tuple[Scores, RnnState]:
        """The log10 probability of each word, and the state after them. `</s>` leads on to the next line."""
        ids = [state._unread, *map(self.index, words)]
        scores = np.empty(len(ids) - 1)
        memory = state._memory
        for first in range(0, len(scores), _WINDOW):
            window = ids[first : first + _WINDOW + 1]
            log_probs, memory = self._run(window[:-1], memory)
            scores[first : first + _WINDOW] = log_probs[np.arange(len(log_probs)), window[1:]]
        scores *= _LOG10_E
        return scores, RnnState(memory, ids[-1])

    def _run(
        self, ids: list[int], memory: NDArray[np.float32]
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        inputs = {"words": np.array(ids, np.int64), "state": memory}
        try:
            with no_fork:
                log_probs, memory = self._session.run(["log_probs", "next_state"], inputs)
            log_probs = log_probs.reshape(len(ids), len(self.vocabulary))
        except Exception as error:  # Some damage shows only when the graph runs.
            raise ModelError(f"the RNN model is damaged: {error}") from error
        return log_probs, memory
