"""Suggesting what to type next."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from chuviet._files import AnyPath
from chuviet._forks import no_fork
from chuviet.errors import InputError
from chuviet.lm.ngram._model import Ngram
from chuviet.tasks.restorer import RestorerModel, as_language_model, bundled_model
from chuviet.tasks.suggester._case import Casing
from chuviet.tasks.suggester._context import read_context

if TYPE_CHECKING:
    from chuviet.lm import LanguageModel
    from chuviet.tasks.suggester._sources import History, Source

DEFAULT_COUNT = 5
MAX_COUNT, MAX_LENGTH = 1000, 8
# A phrase grows while its next syllable is likelier than not. On dev, less costs keystrokes.
_LIKELY = 0.5
_CASES = 3  # a model may hold nam, Nam and NAM, which can become one suggestion


class Suggestion(NamedTuple):
    text: str
    score: float
    """The probability that this comes next."""


class Suggester:
    """Threads may share one."""

    @no_fork
    def __init__(self, model: "AnyPath | LanguageModel | None" = None) -> None:
        """`model` is a restorer, a language model or a counts file; by default, the bundled restorer."""
        self._model = as_language_model(model)
        self._source, ngram = _open_source(self._model)
        self._casing = Casing(ngram)

    def __reduce__(self) -> "tuple[type[Suggester], tuple[LanguageModel | None]]":
        return type(self), (self._model,)

    def suggest(
        self, text: str, k: int = DEFAULT_COUNT, *, complete: bool = False, length: int = 1
    ) -> list[Suggestion]:
        """Up to `k` ways to go on from `text`, best first, each of up to `length` syllables.

        With `complete`, a word that touches the end of the text is unfinished, and a suggestion replaces it.
        """
        if not 1 <= k <= MAX_COUNT:
            raise InputError(f"k must be from 1 to {MAX_COUNT:,}, not {k}")
        if not 1 <= length <= MAX_LENGTH:
            raise InputError(f"the length must be from 1 to {MAX_LENGTH} syllables, not {length}")
        context = read_context(text, complete)
        histories = self._source.histories(context)
        write = self._casing.writer(context)
        merged: dict[str, tuple[str, float]] = {}
        for word, probability in self._source.next_words(histories, context.unfinished, _CASES * k):
            written = write([word])
            likeliest, so_far = merged.get(written, (word, 0.0))
            merged[written] = likeliest, so_far + probability
        history = max(histories, key=histories.__getitem__)
        suggestions = []
        for word, probability in sorted(merged.values(), key=lambda item: -item[1])[:k]:
            words, rest = self._phrase(history, word, length)
            suggestions.append(Suggestion(write(words), min(probability * rest, 1.0)))
        return sorted(suggestions, key=lambda suggestion: -suggestion.score)

    def _phrase(self, history: "History", first: str, length: int) -> tuple[list[str], float]:
        """The words that are likely to go with `first`, and their probability after it."""
        words, probability = [first], 1.0
        while len(words) < length:
            following = self._source.next_words({(*history, *words): 1.0}, "", 1)
            if not following or following[0][1] < _LIKELY:
                break
            words.append(following[0][0])
            probability *= following[0][1]
        return words, probability


def suggest(
    text: str, k: int = DEFAULT_COUNT, *, complete: bool = False, length: int = 1
) -> list[Suggestion]:
    """What may come next, by the bundled model: "toi yeu viet" gives "nam". See Suggester.suggest."""
    return _default_suggester().suggest(text, k, complete=complete, length=length)


@cache
def _default_suggester() -> Suggester:
    return Suggester()


def _open_source(model: "LanguageModel | None") -> "tuple[Source, Ngram | None]":
    from chuviet.tasks.suggester import _sources as sources  # NumPy is slow to import

    if model is None:
        return sources.NgramSource(bundled_model()), bundled_model().ngram
    if model._model.preparation.units == "characters":
        return sources.LetterSource(model), None
    if model._is_ngram:
        return sources.NgramSource(RestorerModel(model._ngram)), model._ngram
    return sources.NeuralSource(model), None
