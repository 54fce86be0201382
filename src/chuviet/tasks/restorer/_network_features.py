"""From keys to the numbers that the network reads. Training and inference share this file."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chuviet._forks import cached_property
from chuviet.tasks._mark_classes import CASES, bare_key, letter_case, mark_class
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
