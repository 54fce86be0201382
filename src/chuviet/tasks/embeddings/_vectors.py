"""Word vectors that are looked up by any spelling of a Vietnamese word."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chuviet._files import AnyPath
from chuviet._forks import cached_property
from chuviet.errors import InputError
from chuviet.formats._word2vec import read_vectors, write_vectors
from chuviet.store._container import is_container
from chuviet.text import normalize


class WordVectors:
    """Row i of `vectors` belongs to `words[i]`. Treat both as read-only.

    Unicode form, tone placement and space against underscore never matter to a look-up: of several such
    spellings, the first listed answers for all. A word that is not found is tried in lower case, and then
    in any case.
    """

    def __init__(self, words: Iterable[str], vectors: ArrayLike) -> None:
        self.words: list[str] = list(words)
        try:
            self.vectors: NDArray[np.float32] = np.asarray(vectors, np.float32)
        except ValueError:
            raise InputError("the vectors must be rows of numbers, all of one width") from None
        if self.vectors.ndim != 2 or len(self.vectors) != len(self.words) or not self.vectors.size:
            raise InputError(
                f"{len(self.words):,} words need as many rows of numbers, not the shape {self.vectors.shape}"
            )
        if not all(word and "\n" not in word for word in self.words):
            raise InputError("a word cannot be empty or hold a line break")
        if not np.isfinite([self.vectors.min(), self.vectors.max()]).all():
            raise InputError("the vectors hold nan or infinity")

    @classmethod
    def load(cls, path: AnyPath, encoding: str = "utf-8") -> "WordVectors":
        """Read word2vec text, with or without its header, or word2vec binary. Either may be compressed."""
        if is_container(Path(path)):
            raise InputError(f"{path} is a chuviet model, not word vectors")
        return cls(*read_vectors(Path(path), encoding))

    def save(self, path: AnyPath) -> None:
        """Write word2vec binary if the name ends in .bin, and otherwise text. .gz, .bz2 and .xz compress."""
        write_vectors(Path(path), self.words, self.vectors)

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<WordVectors: {len(self):,} words of width {self.vectors.shape[1]}>"

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._row(word) is not None

    def get(self, word: str) -> NDArray[np.float32] | None:
        """A copy of the word's vector, or None if it has none."""
        row = self._row(word)
        return None if row is None else self.vectors[row].copy()

    def neighbours(self, word: str, k: int = 10) -> list[tuple[str, float]]:
        """The k nearest other words, each with its cosine, nearest first."""
        if k < 1:
            raise InputError(f"k must be at least 1, not {k}")
        row = self._row(word)
        if row is None:
            raise InputError(f"{word[:100]!r} has no vector")
        direction = (self.vectors[row] / self._lengths[row]).astype(np.float32)
        rows = self._distinct_rows[self._distinct_rows != row]
        cosines = ((self.vectors @ direction) / self._lengths)[rows].clip(-1, 1)
        least = np.partition(cosines, -k)[-k] if k < len(rows) else -1
        close = np.flatnonzero(cosines >= least)
        best = close[np.argsort(-cosines[close], kind="stable")[:k]]
        return [(self.words[rows[index]], float(cosines[index])) for index in best]

    def _row(self, word: str) -> int | None:
        if not isinstance(word, str):
            raise TypeError(f"expected str, not {type(word).__name__}")
        key = _key(word)
        row = self._rows.get(key)
        if row is None:
            row = self._rows.get(key.lower())
        return self._caseless_rows.get(key.lower()) if row is None else row

    @cached_property
    def _rows(self) -> dict[str, int]:
        rows: dict[str, int] = {}
        for row, word in enumerate(self.words):
            rows.setdefault(_key(word), row)
        return rows

    @cached_property
    def _caseless_rows(self) -> dict[str, int]:
        return {key.lower(): row for key, row in reversed(self._rows.items()) if not key.islower()}

    @cached_property
    def _distinct_rows(self) -> NDArray[np.intp]:
        return np.fromiter(self._rows.values(), np.intp)

    @cached_property
    def _lengths(self) -> NDArray[np.float64]:
        lengths: NDArray[np.float64] = np.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors, dtype=float))
        lengths[lengths == 0] = 1  # a zero vector has cosine 0 with everything
        return lengths


def _key(word: str) -> str:
    return normalize(word.replace("_", " "))
