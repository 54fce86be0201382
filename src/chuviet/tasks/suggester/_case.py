"""The letter case in which a writer would expect a suggestion."""

from array import array
from collections.abc import Callable, Sequence
from functools import partial

from chuviet.lm.ngram._model import UNKNOWN, Ngram
from chuviet.tasks.restorer import CASE_SHARES
from chuviet.tasks.suggester._context import Context
from chuviet.tasks.suggester._learned import Learned

# How often a word must have a capital elsewhere to get one here. Fitted on dev.
_AFTER_LOWER_CASE, _AFTER_CAPITAL, _OTHERWISE = 0.85, 0.07, 0.5
_QUOTES = ('"', "“", "'", "‘")


class Casing:
    def __init__(self, ngram: Ngram | None, learned: Learned) -> None:
        """A restorer and the writer's own text show which words are names. Others just follow the context."""
        self._ngram, self._learned = ngram, learned
        self._shares = array("f", bytes(ngram.extras.get(CASE_SHARES, b"")) if ngram else b"")

    def writer(self, context: Context) -> Callable[[Sequence[str]], str]:
        """From a suggestion's words to its text."""
        typed = context.unfinished
        if self._is_shouted(context):
            return lambda words: " ".join(words).upper()
        if (context.recent + typed).islower():  # this writer does without capitals
            return lambda words: " ".join([_as_typed(typed, words[0]), *words[1:]])
        return partial(self._with_capitals, [token.text for token in context.tokens], typed)

    def _with_capitals(self, before: list[str], typed: str, words: Sequence[str]) -> str:
        written = [_as_typed(typed, self._after(before, words[0]))]
        for word in words[1:]:
            written.append(self._after(before + written, word))
        return " ".join(written)

    def _is_shouted(self, context: Context) -> bool:
        for word in reversed([*(token.text for token in context.tokens), context.unfinished]):
            if word != word.upper():
                return False
            if word.isalpha() and len(word) > 1 and not self._is_abbreviation(word):
                return word.isupper()
        return not context.tokens and context.recent.isupper()

    def _is_abbreviation(self, word: str) -> bool:
        return self._shares_of(word, unknown=(0.0, 1.0))[1] > _OTHERWISE

    def _after(self, before: list[str], word: str) -> str:
        if spelling := self._learned.spelling(word):
            return spelling
        title, upper = self._shares_of(word)
        if upper > _OTHERWISE:
            return word.upper()
        if (
            _opens_sentence(before)
            or title + upper > self._least_share(before)
            or self._learned.is_name_after(before[-1], word)
        ):
            return word[0].upper() + word[1:]
        return word

    def _least_share(self, before: list[str]) -> float:
        last = before[-1]
        if last.islower():
            return _AFTER_LOWER_CASE
        # The capital that opens a sentence is part of a name only if the word usually has one.
        in_name = not _opens_sentence(before[:-1]) or self._shares_of(last)[0] > _OTHERWISE
        return _AFTER_CAPITAL if last.istitle() and in_name else _OTHERWISE

    def _shares_of(self, word: str, unknown: Sequence[float] = (0.0, 0.0)) -> Sequence[float]:
        """How often it is Capitalised, and in CAPITALS."""
        if not self._ngram or not self._shares:
            return self._learned.case_shares(word, (0.0, 0.0), known=False)
        index = self._ngram.native.word_id(word.lower().encode())
        usual = unknown if index == UNKNOWN else self._shares[2 * index : 2 * index + 2]
        return self._learned.case_shares(word, usual, known=index != UNKNOWN)


def _opens_sentence(before: list[str]) -> bool:
    """At the start, after a bullet or a list's number, or in a quotation after a colon."""
    if len(before) > 1 and before[-2] == ":" and before[-1] in _QUOTES:
        return True
    so_far = "".join(before)
    return not any(map(str.isalpha, so_far)) and not so_far[-1:].isdigit()


def _as_typed(typed: str, word: str) -> str:
    """Letters that are typed already keep their case."""
    if word.startswith(typed) and not (typed.isupper() and len(typed) > 1):
        return word
    if typed.islower():
        return word.lower()
    if len(typed) > 1 and typed.isupper():
        return word.upper()
    kept = (new.upper() if old.isupper() else new.lower() for old, new in zip(typed, word, strict=False))
    return "".join(kept) + (
        word[len(typed) :].lower() if typed[-1:].islower() and word.isupper() else word[len(typed) :]
    )
