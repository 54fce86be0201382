"""From keys to the numbers that the network reads. Training and inference share this file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chuviet._forks import cached_property
from chuviet.tasks._mark_classes import CASES, COMPATIBLE, bare_key, letter_case, mark_class
from chuviet.tasks._vector_table import Indices

UNKNOWN, BOUNDARY = 0, 1
RESERVED_WORDS = ("<unk>", "<s>")
# The most tokens that the network reads at once.
WINDOW = 96


class Tokens(NamedTuple):
    """Arrays of one shape. A batch is [length, sentences], of equally long sentences."""

    words: Indices
    cases: Indices
    marks: Indices  # the class of the marks that were typed

    def take(self, positions: Indices) -> "Tokens":
        return Tokens(self.words[positions], self.cases[positions], self.marks[positions])

    @property
    def styles(self) -> Indices:
        return self.marks * CASES + self.cases


class Candidates(NamedTuple):
    """Parallel arrays with an entry for each form that a token may take, in the order of the tokens."""

    tokens: Indices
    forms: Indices


def spans(starts: Indices, lengths: Indices) -> Indices:
    """The ranges [start, start + length), joined."""
    shifts: Indices = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    return shifts + np.arange(len(shifts))


@dataclass(frozen=True)
class Vocabulary:
    """The bare lower-case words, their frequent pairs, and the accented forms of each word."""

    words: list[str]
    pairs: Indices  # sorted `left * len(words) + right`; pair row 0 stands for every other pair
    form_starts: Indices  # word w has the forms form_starts[w]:form_starts[w + 1]
    form_classes: Indices
    form_priors: NDArray[np.float32]  # log P(form | word)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        return {
            "words": np.frombuffer("\n".join(self.words).encode(), np.uint8),
            "pairs": self.pairs.astype(np.uint32),
            "form_starts": self.form_starts.astype(np.uint32),
            "form_classes": self.form_classes.astype(np.uint8),
            "form_priors": self.form_priors,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Vocabulary":
        return cls(
            words=arrays["words"].tobytes().decode().split("\n"),
            pairs=arrays["pairs"].astype(np.int64),
            form_starts=arrays["form_starts"].astype(np.int64),
            form_classes=arrays["form_classes"].astype(np.int64),
            form_priors=arrays["form_priors"],
        )

    @cached_property
    def _word_ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    def describe(self, key: str) -> tuple[int, int, int]:
        """The word, case and marks of a key."""
        return self._word_ids.get(bare_key(key), UNKNOWN), letter_case(key), mark_class(key)

    def pair_rows(self, words: Indices) -> Indices:
        """[length, sentences] -> [length + 1, sentences]: the pair across each gap, and across both ends."""
        edge = np.full((1, words.shape[1]), BOUNDARY)
        padded = np.concatenate([edge, words, edge])
        codes = padded[:-1] * len(self.words) + padded[1:]
        found = np.searchsorted(self.pairs, codes).clip(max=len(self.pairs) - 1)
        return np.where(self.pairs[found] == codes, found + 1, 0)

    def candidates(self, tokens: Tokens) -> Candidates:
        """The forms that keep the typed marks, for tokens numbered in flattened order."""
        words = tokens.words.ravel()
        starts = self.form_starts[words]
        counts = self.form_starts[words + 1] - starts
        owners, forms = np.repeat(np.arange(len(words)), counts), spans(starts, counts)
        keep = COMPATIBLE[tokens.marks.ravel()[owners], self.form_classes[forms]]
        return Candidates(owners[keep], forms[keep])
