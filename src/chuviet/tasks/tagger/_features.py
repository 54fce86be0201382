"""From words to the numbers that a tagger's network reads. Training and tagging share this file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from chuviet._forks import cached_property
from chuviet.tasks._mark_classes import CASES, letter_case
from chuviet.tasks._vector_table import Indices
from chuviet.tasks.tagger._lexicon import LEXICON_INDICATORS, Lexicon, token_hashes

UNKNOWN = 0
# A longer word is read by its two ends.
MAX_LETTERS = 20
# Whether a sentence has no capitals past its first letter, has some, or has nothing else.
_PLAIN, _MIXED, _SHOUTED = range(3)
ALL_INDICATORS = LEXICON_INDICATORS + 3 * CASES
_ZEROS = str.maketrans("123456789", "0" * 9)


class Encoded(NamedTuple):
    """Sentences end to end. `types` are their distinct words; the other fields have a row for each token."""

    types: list[str]
    type_ids: Indices
    words: Indices
    phrases: Indices  # rows of the lexicon, if there is one
    indicators: Indices  # the yes-or-no features that hold: those of the lexicon, then one of letter case


def word_key(word: str, *, keep_case: bool) -> str:
    return (word if keep_case else word.lower()).translate(_ZEROS)


@dataclass(frozen=True)
class Features:
    words: list[str]  # from row 1 of their table
    letters: str  # likewise
    lexicon: Lexicon | None

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, 1)}

    @cached_property
    def _letter_ids(self) -> dict[str, int]:
        return {letter: number for number, letter in enumerate(self.letters, 1)}

    def word_id(self, word: str) -> int:
        # With a lexicon, letter case is an indicator of its own.
        exact = self._word_ids.get(word_key(word, keep_case=not self.lexicon))
        return exact or self._word_ids.get(word_key(word, keep_case=False), UNKNOWN)

    def spelling(self, word: str) -> list[int]:
        if len(word) > MAX_LETTERS:
            word = word[: MAX_LETTERS // 2] + word[-MAX_LETTERS // 2 :]
        return [self._letter_ids.get(letter, UNKNOWN) for letter in word] or [UNKNOWN]

    def encode(self, sentences: Sequence[Sequence[str]]) -> Encoded:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        tokens: list[int] = []
        casings = [_sentence_casing(sentence) for sentence in sentences]
        for sentence, casing in zip(sentences, casings, strict=True):
            # Capitals throughout say as little as none, which training sees far more of.
            lowered = self.lexicon and casing == _SHOUTED
            tokens += map(numbers.__getitem__, map(str.lower, sentence) if lowered else sentence)
        types, type_ids = list(numbers), np.array(tokens, np.int64)
        words = np.array([self.word_id(word) for word in types], np.int64)[type_ids]
        if not self.lexicon:
            nothing = np.empty((len(words), 0), np.int64)
            return Encoded(types, type_ids, words, nothing, nothing)
        lengths = [len(sentence) for sentence in sentences]
        remaining = np.repeat(np.cumsum(lengths), lengths) - np.arange(len(words))
        marked, bare = token_hashes(types)
        phrases, indicators = self.lexicon.describe(marked[type_ids], bare[type_ids], remaining)
        cases = np.array([letter_case(word) for word in types], np.int64)[type_ids]
        styles = LEXICON_INDICATORS + np.repeat(casings, lengths) * CASES + cases
        return Encoded(types, type_ids, words, phrases, np.column_stack([indicators, styles]))


def _sentence_casing(sentence: Sequence[str]) -> int:
    text = "".join(sentence)
    return _SHOUTED if text.isupper() else _PLAIN if text[1:] == text[1:].lower() else _MIXED
