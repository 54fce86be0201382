"""The likeliest next words from each kind of model, for a context that may lack its marks."""

import heapq
import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from functools import reduce
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from chuviet import _native
from chuviet.lm._generation import best
from chuviet.lm._predictor import checked_scores
from chuviet.search._lattice import DEFAULT_BEAM, DEFAULT_THRESHOLD
from chuviet.tasks._word_index import WordIndex
from chuviet.tasks.restorer import CASE_SHARES, RestorerModel, bundled_model
from chuviet.tasks.suggester._context import BEGIN, Context
from chuviet.tasks.suggester._learned import Learned
from chuviet.tasks.suggester._ranker import Choice, bundled_ranker
from chuviet.text import strip

if TYPE_CHECKING:
    from chuviet.lm import LanguageModel
    from chuviet.lm._arrays import Array
    from chuviet.tasks.suggester._network import Network

History: TypeAlias = tuple[str, ...]
"""A context as a source keeps it. A word that is added to it continues it."""
Histories: TypeAlias = dict[History, float]

_UNFINISHED_SENTENCE = _native.SearchOptions(DEFAULT_BEAM, DEFAULT_THRESHOLD, True, False)
# The most readings of a context that have a say, and the least probability beside the likeliest one's.
# No tuning of these two is on record.
_READINGS, _LEAST_READING = 12, 0.01
_REPETITION = 0.12  # added for each time that a word has already followed the last one; tuned on dev
# The network knows of repeats, but only multiplies a probability, which does too little for a rare name.
# Adding this as well costs 0.06 points of top-3 on dev.
_NETWORK_REPETITION = 0.04
_MOST_LETTERS_TRIED = 400
RIVALS = 40  # of a model's words, whose probabilities the writer's own words are weighed against


class Next(NamedTuple):
    words: dict[str, float]
    """The likeliest that fit, best first, with their probabilities."""
    total: float
    """The probability of all that fit."""


class Source(ABC):
    def __init__(self, restorer: RestorerModel) -> None:
        self._engine = restorer.engine(fast=True)

    def for_phrases(self) -> "Source":
        """What is asked for the later words of a phrase."""
        return self

    def restored(self, text: str) -> bytes:
        return self._engine.restore(text.encode(), _UNFINISHED_SENTENCE)

    def _restored_words(self, sentence: str) -> list[tuple[str, str]]:
        """Each of its words, restored and as typed."""
        return list(zip(self.restored(sentence).decode().split(), sentence.split(), strict=True))

    @abstractmethod
    def histories(self, context: Context) -> Histories:
        """What the context may be with its marks, and the probability of each, the likeliest first."""

    @abstractmethod
    def next_words(self, histories: Histories, starts: Sequence[str], count: int) -> Next:
        """If there are `starts`, only a word that has one of them fits."""

    def with_learned(self, learned: Learned, histories: Histories, starts: Sequence[str], count: int) -> Next:
        """As `next_words`, for one writer."""
        choice = Choice.of(
            learned, histories, starts, *self.next_words(histories, starts, max(count, RIVALS))
        )
        return Next(self._ranked(choice, learned), choice.total)

    def _ranked(self, choice: Choice, learned: Learned) -> dict[str, float]:
        return choice.mixed


class _WordSource(Source):
    def __init__(self, restorer: RestorerModel, words: Sequence[str]) -> None:
        super().__init__(restorer)
        self._index = WordIndex(words)
        self._all = np.array(self._index.ids, int)

    @abstractmethod
    def _probabilities(self, histories: Histories) -> "Array":
        """By word id."""

    def next_words(self, histories: Histories, starts: Sequence[str], count: int) -> Next:
        ids = np.array(self._index.starting(*starts), int) if starts else self._all
        fitting = self._probabilities(histories).take(ids)
        places = best(fitting, count)
        found = zip(ids[places].tolist(), fitting[places].tolist(), strict=True)
        words = {self._index.words[word]: probability for word, probability in found if probability > 0}
        return Next(words, float(fitting.sum()) if starts else 1.0)


class NgramSource(_WordSource):
    """Every likely way to put the marks back has its say: "ban" may be bạn, bán or bàn."""

    def __init__(self, model: RestorerModel, network: "Network | None" = None) -> None:
        super().__init__(model, model.ngram.words)
        self._ngram, self._network = model.ngram, network
        # Every restorer is made of keys, although the manifests of version 0.1 do not say so.
        self._of_keys = CASE_SHARES in model.ngram.extras

    def for_phrases(self) -> Source:
        """The n-grams alone: one call may ask about dozens of words, too many for the network."""
        alone = copy(self)
        alone._network = None
        return alone

    def histories(self, context: Context) -> Histories:
        earlier = [BEGIN, *self._words(self.restored(context.earlier), ended=context.opens_sentence)]
        if context.opens_sentence and earlier[-1] != BEGIN:
            earlier.append(BEGIN)
        _, versions = self._engine.analyse(context.sentence.encode(), _UNFINISHED_SENTENCE, _READINGS)
        likeliest: dict[History, History] = {}  # for each ending that the n-grams can tell apart
        shares: Histories = defaultdict(float)
        if not versions[0][1] > 0:  # too small for a float
            versions = [(versions[0][0], 1.0)]
        for version, probability in versions:
            if probability >= _LEAST_READING * versions[0][1]:
                history = (*earlier, *(word for word in self._words(version) if word != BEGIN))
                shares[likeliest.setdefault(self._ending(history), history)] += probability
        total = sum(shares.values())
        return {history: share / total for history, share in sorted(shares.items(), key=lambda i: -i[1])}

    def _ranked(self, choice: Choice, learned: Learned) -> dict[str, float]:
        # The ranker was fitted to what the network misses.
        return bundled_ranker().reordered(choice, learned) if self._network else choice.mixed

    def _words(self, text: bytes, ended: bool = False) -> list[str]:
        if self._of_keys:
            # Only what follows a full stop shows whether it is an abbreviation's.
            lines = _native.model_text(text + (b" A" if ended else b" a"), True).decode()
            return lines.rstrip().replace("\n", f" {BEGIN} ").split()[:-1]
        words = self._ngram.preparation.words(text.decode())
        return [_known_form(lambda form: self._ngram.knows(form.encode()), word) for word in words]

    def _ending(self, history: History) -> History:
        last = history[-max(1, self._ngram.order - 1) :]
        while BEGIN in last[1:]:
            last = last[1:]
        return self._folded(last)

    def _folded(self, words: History) -> History:
        return tuple(map(str.lower, words)) if self._of_keys else words

    def _probabilities(self, histories: Histories) -> "Array":
        # The network reads only this one. More would gain 0.3 points on bare dev text, in twice the time.
        likeliest = next(iter(histories))

        def after(history: History) -> "Array":
            scores = self._scores(history)
            if self._network and history == likeliest:
                corrected = self._network.probabilities(history, scores)
                return self._with_repeats(history, corrected, _NETWORK_REPETITION)
            return self._with_repeats(history, np.exp(scores), _REPETITION)

        return reduce(np.add, (share * after(history) for history, share in histories.items()))

    def _scores(self, history: History) -> "Array":
        """Natural logs."""
        state = self._ngram.state_after(list(self._ending(history)), bos=False)
        return checked_scores(self._ngram.distribution(state), self._ngram.container) * math.log(10)

    def _with_repeats(self, history: History, probabilities: "Array", gain: float) -> "Array":
        """Writers repeat their own names and terms, which no model can know in advance."""
        words = self._folded(history)
        repeated = [word for last, word in pairwise(words) if last == words[-1] and BEGIN not in (last, word)]
        for word in repeated:
            probabilities[self._ngram.native.word_id(word.encode())] += gain
        return probabilities / (1 + gain * len(repeated)) if repeated else probabilities


class NeuralSource(_WordSource):
    """Any model of words. The bundled restorer supplies those marks that the model has words for."""

    def __init__(self, model: "LanguageModel") -> None:
        super().__init__(bundled_model(), model.vocabulary)
        self._model = model
        self._ids = {word: index for index, word in enumerate(model.vocabulary)}

    def histories(self, context: Context) -> Histories:
        knows = self._model.__contains__
        return {tuple(_known_form(knows, *forms) for forms in self._restored_words(context.sentence)): 1.0}

    def _probabilities(self, histories: Histories) -> "Array":
        (history,), probabilities = histories, np.zeros(len(self._ids))
        for word, probability in self._model.next(" ".join(history), None):
            probabilities[self._ids[word]] = probability
        return probabilities


class LetterSource(Source):
    """A model of characters, which spells its words out by best-first search."""

    def __init__(self, model: "LanguageModel") -> None:
        super().__init__(bundled_model())
        self._model = model

    def histories(self, context: Context) -> Histories:
        pairs = self._restored_words(context.sentence)
        return {
            tuple(word if all(map(self._model.__contains__, word)) else typed for word, typed in pairs): 1.0
        }

    def next_words(self, histories: Histories, starts: Sequence[str], count: int) -> Next:
        (history,), bares = histories, [strip(start.lower()) for start in starts or [""]]
        found: dict[str, float] = {}
        waiting = [(-1.0, "", False)]  # a negative probability, letters, and whether the word ends there
        for _ in range(_MOST_LETTERS_TRIED):
            if not waiting or len(found) == count:
                break
            negative, letters, ended = heapq.heappop(waiting)
            if ended:
                found[letters] = -negative
                continue
            ending = 0.0
            for unit, probability in self._model.next(" ".join([*history, letters]), None):
                if not unit.isalpha():
                    ending += probability
                elif any(bare.startswith(strip((letters + unit).lower())[: len(bare)]) for bare in bares):
                    heapq.heappush(waiting, (negative * probability, letters + unit, False))
            if ending and WordIndex([letters]).starting(*starts or [""]):
                heapq.heappush(waiting, (negative * ending, letters, True))
        words = {word: probability for word, probability in found.items() if probability}
        return Next(words, sum(words.values()) if starts else 1.0)


def _known_form(knows: Callable[[str], bool], *words: str) -> str:
    """The first of the words that a model knows in some letter case, or else the last."""
    forms = (form for word in words for form in (word, word.lower(), word.capitalize()))
    return next(filter(knows, forms), words[-1])
