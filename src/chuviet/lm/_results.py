"""What a language model answers with."""

import math
from dataclasses import dataclass
from typing import NamedTuple


class WordScore(NamedTuple):
    word: str
    log10: float
    length: int
    """Of the longest n-gram that matched."""
    oov: bool


class NextWord(NamedTuple):
    word: str
    probability: float


@dataclass(frozen=True)
class Perplexity:
    """Totals over a text. They add up: `a + b` is the result for both texts."""

    known_log10: float = 0.0
    oov_log10: float = 0.0
    sentences: int = 0
    tokens: int = 0
    """Words, and one end marker for each sentence."""
    oov: int = 0
    impossible: int = 0
    """Tokens of probability 0, which make the perplexity infinite."""

    @property
    def perplexity(self) -> float:
        return _perplexity(self.known_log10 + self.oov_log10, self.tokens)

    @property
    def perplexity_without_oov(self) -> float:
        return _perplexity(self.known_log10, self.tokens - self.oov)

    def __add__(self, other: "Perplexity") -> "Perplexity":
        return Perplexity(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))


def _perplexity(log10: float, tokens: int) -> float:
    exponent = -log10 / max(tokens, 1)
    return 10**exponent if exponent < 300 else math.inf
