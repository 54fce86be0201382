"""The likeliest next words from each kind of model, for a context that may lack its marks."""

import heapq
import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol, TypeAlias

import numpy as np

from chuviet import _native
from chuviet.lm._generation import best
from chuviet.lm._predictor import checked_scores
from chuviet.search._lattice import DEFAULT_BEAM, DEFAULT_THRESHOLD
from chuviet.tasks._word_index import WordIndex
from chuviet.tasks.restorer import CASE_SHARES, RestorerModel, bundled_model
from chuviet.tasks.suggester._context import Context
from chuviet.text import strip

if TYPE_CHECKING:
    from chuviet.lm import LanguageModel
    from chuviet.lm._arrays import Array

History: TypeAlias = tuple[str, ...]
"""A context as a source keeps it. A word that is added to it continues it."""
Histories: TypeAlias = dict[History, float]
Ranked: TypeAlias = list[tuple[str, float]]

_UNFINISHED_SENTENCE = _native.SearchOptions(DEFAULT_BEAM, DEFAULT_THRESHOLD, True, False)
# The most readings of a context that have a say, and the least probability beside the likeliest one's.
# No tuning of these two is on record.
_READINGS, _LEAST_READING = 12, 0.01
_REPETITION = 0.12  # added for each time that a word has already followed the last one; tuned on dev
_MOST_LETTERS_TRIED = 400
_BEGIN = "<s>"


class Source(Protocol):
    def histories(self, context: Context) -> Histories:
        """What the context may be with its marks, and the probability of each."""

    def next_words(self, histories: Histories, start: str, count: int) -> Ranked:
        """Best first, with their probabilities. With a `start`, only words that have it share in those."""


class _WordSource(ABC):
    def __init__(self, words: Sequence[str]) -> None:
        self._index = WordIndex(words)
        self._all = np.array(self._index.ids, int)

    @abstractmethod
    def _probabilities(self, history: History) -> "Array":
        """By word id."""

    def next_words(self, histories: Histories, start: str, count: int) -> Ranked:
        ids = np.array(self._index.starting(start), int) if start else self._all
        parts = (share * self._probabilities(history) for history, share in histories.items())
        mixed = reduce(np.add, parts).take(ids)
        total = mixed.sum() if start else 1.0
        places = (place for place in best(mixed, count) if mixed[place] > 0)
        return [(self._index.words[ids[place]], float(mixed[place] / total)) for place in places]


class NgramSource(_WordSource):
    """Every likely way to put the marks back has its say: "ban" may be bạn, bán or bàn."""

    def __init__(self, model: RestorerModel) -> None:
        super().__init__(model.ngram.words)
        self._ngram = model.ngram
        self._engine = model.engine(fast=True)
        self._barred = np.full(len(model.ngram.words), -np.inf, np.float32)
        self._barred[self._all] = 0
        # Every restorer is made of keys, although the manifests of version 0.1 do not say so.
        self._of_keys = CASE_SHARES in model.ngram.extras

    def histories(self, context: Context) -> Histories:
        earlier = self._words(self._engine.restore(context.earlier.encode(), _UNFINISHED_SENTENCE))
        _, versions = self._engine.analyse(context.sentence.encode(), _UNFINISHED_SENTENCE, _READINGS)
        likeliest: dict[History, History] = {}  # for each ending that the n-grams can tell apart
        shares: Histories = defaultdict(float)
        if not versions[0][1] > 0:  # too small for a float
            versions = [(versions[0][0], 1.0)]
        for version, probability in versions:
            if probability >= _LEAST_READING * versions[0][1]:
                history = (*earlier, _BEGIN, *self._words(version))
                shares[likeliest.setdefault(self._ending(history), history)] += probability
        total = sum(shares.values())
        return {history: share / total for history, share in shares.items()}

    def _words(self, text: bytes) -> list[str]:
        if self._of_keys:
            # An abbreviation's full stop would be dropped if nothing followed it.
            return _native.model_text(text + b" a", False).decode().split()[:-1]
        words = self._ngram.preparation.words(text.decode())
        return [_known_form(lambda form: self._ngram.knows(form.encode()), word) for word in words]

    def _ending(self, history: History) -> History:
        last = history[-max(1, self._ngram.order - 1) :]
        return last[last.index(_BEGIN) :] if _BEGIN in last else last

    def next_words(self, histories: Histories, start: str, count: int) -> Ranked:
        history = next(iter(histories))
        if count > 1 or start or len(histories) > 1 or self._repeated(history):
            return super().next_words(histories, start, count)
        # What a phrase asks many times: with nothing to mix, the highest logarithm is the answer.
        scores = self._scores(history) + self._barred
        word = int(scores.argmax())
        probability = 10 ** float(scores[word])
        return [(self._index.words[word], probability)] if probability else []

    def _scores(self, history: History) -> "Array":
        state = self._ngram.state_after(list(self._ending(history)), bos=False)
        return checked_scores(self._ngram.distribution(state), self._ngram.container)

    def _repeated(self, history: History) -> list[str]:
        """Writers repeat their own names and terms, which no model can know in advance."""
        last = history[-1]
        return [word for before, word in pairwise(history) if before == last]

    def _probabilities(self, history: History) -> "Array":
        probabilities: Array = np.exp(self._scores(history) * math.log(10))
        repeated = self._repeated(history)
        for word in repeated:
            probabilities[self._ngram.native.word_id(word.encode())] += _REPETITION
        return probabilities / (1 + _REPETITION * len(repeated)) if repeated else probabilities


class NeuralSource(_WordSource):
    """Any model of words. The bundled restorer supplies those marks that the model has words for."""

    def __init__(self, model: "LanguageModel") -> None:
        super().__init__(model.vocabulary)
        self._model = model
        self._restore = _word_restorer()
        self._ids = {word: index for index, word in enumerate(model.vocabulary)}

    def histories(self, context: Context) -> Histories:
        knows = self._model.__contains__
        return {tuple(_known_form(knows, *forms) for forms in self._restore(context.sentence)): 1.0}

    def _probabilities(self, history: History) -> "Array":
        probabilities = np.zeros(len(self._ids))
        for word, probability in self._model.next(" ".join(history), None):
            probabilities[self._ids[word]] = probability
        return probabilities


class LetterSource:
    """A model of characters, which spells its words out by best-first search."""

    def __init__(self, model: "LanguageModel") -> None:
        self._model = model
        self._restore = _word_restorer()

    def histories(self, context: Context) -> Histories:
        pairs = self._restore(context.sentence)
        return {
            tuple(word if all(map(self._model.__contains__, word)) else typed for word, typed in pairs): 1.0
        }

    def next_words(self, histories: Histories, start: str, count: int) -> Ranked:
        (history,), bare = histories, strip(start.lower())
        found: Ranked = []
        waiting = [(-1.0, "", False)]  # a negative probability, letters, and whether the word ends there
        for _ in range(_MOST_LETTERS_TRIED):
            if not waiting or len(found) == count:
                break
            negative, letters, ended = heapq.heappop(waiting)
            if ended:
                found.append((letters, -negative))
                continue
            ending = 0.0
            for unit, probability in self._model.next(" ".join([*history, letters]), None):
                if not unit.isalpha():
                    ending += probability
                elif bare.startswith(strip((letters + unit).lower())[: len(bare)]):
                    heapq.heappush(waiting, (negative * probability, letters + unit, False))
            if ending and WordIndex([letters]).starting(start):
                heapq.heappush(waiting, (negative * ending, letters, True))
        total = sum(probability for _, probability in found) if start else 1.0
        return [(word, probability / total) for word, probability in found if probability]


def _word_restorer() -> Callable[[str], list[tuple[str, str]]]:
    """From a sentence to each of its words, restored and as typed."""
    engine = bundled_model().engine(fast=True)

    def restore(sentence: str) -> list[tuple[str, str]]:
        restored = engine.restore(sentence.encode(), _UNFINISHED_SENTENCE).decode()
        return list(zip(restored.split(), sentence.split(), strict=True))

    return restore


def _known_form(knows: Callable[[str], bool], *words: str) -> str:
    """The first of the words that a model knows in some letter case, or else the last."""
    forms = (form for word in words for form in (word, word.lower(), word.capitalize()))
    return next(filter(knows, forms), words[-1])
