"""A counts container as NumPy arrays. Level 0 holds unigrams, each at its word's id."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from chuviet._forks import cached_property
from chuviet.errors import ModelError
from chuviet.lm._arrays import Array
from chuviet.lm._predictor import stored_words
from chuviet.lm._preparation import Preparation
from chuviet.store._container import Container

_ENTRY = np.dtype([("word", "<u4"), ("first_child", "<u4"), ("count", "<u8")])


class CountTrie:
    def __init__(self, container: Container) -> None:
        if container.manifest.get("kind") != "counts":
            raise ModelError(
                f"{container.name} is a model, which keeps no counts; to combine models, use `chuviet lm mix`"
            )
        self.container = container
        with container.reading():
            self.order: int = container.manifest["order"]
            self.preparation = Preparation.stored(container.manifest["preparation"])
            # Each ends with a closing entry of count 0, so node -1 can stand for "absent".
            self.levels = [
                np.frombuffer(container.arrays[f"level{level}"], _ENTRY) for level in range(self.order)
            ]

    @classmethod
    def open(cls, path: Path) -> "CountTrie":
        trie = cls(Container.open(path))
        if not (trie.levels and all(map(len, trie.levels)) and all(map(trie._is_sound, range(trie.order)))):
            raise ModelError(f"{path} is corrupt: its n-grams are not linked properly")
        return trie

    def _is_sound(self, level: int) -> bool:
        """Whether its words exist, and each node of the next level has one parent here."""
        entries, children = self.levels[level], self.size(level + 1) if level + 1 < self.order else 0
        for start in range(0, len(entries), 1 << 16):
            block = entries[start : start + (1 << 16) + 1]
            first = block["first_child"]
            if block["word"].max() >= len(self.words) or (first[1:] < first[:-1]).any():
                return False
            self.container.release_pages()
        return bool(entries["first_child"][0] == 0 and entries["first_child"][-1] == children)

    @cached_property
    def words(self) -> list[str]:
        return list(stored_words(self.container))

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    def size(self, level: int) -> int:
        return len(self.levels[level]) - 1

    def counts(self, level: int, nodes: Array) -> Array:
        return self.levels[level]["count"][nodes]

    def children(self, level: int, nodes: Array) -> tuple[Array, Array]:
        """Where each node's children begin and end in the next level."""
        first = self.levels[level]["first_child"]
        begin = first[nodes].astype(np.int64)
        return begin, np.where(nodes < 0, begin, first[nodes + 1])

    def find(self, level: int, parents: Array, words: Array) -> Array:
        """The node of `level` that continues each parent with each word, or -1."""
        begin, end = self.children(level - 1, parents)
        column = self.levels[level]["word"]
        place = _lower_bounds(column, words, begin, end)
        return np.where((place < end) & (column[place] == words), place, -1)

    def rows(self, level: int, block: int = 1 << 16) -> Iterator[tuple[Array, Array]]:
        """Blocks of n-grams in trie order: word ids [n-grams, level + 1], and their counts."""
        for start in range(0, self.size(level), block):
            nodes = np.arange(start, min(start + block, self.size(level)))
            counts = self.counts(level, nodes)
            ngrams = np.empty((len(nodes), level + 1), np.uint32)
            for depth in range(level, -1, -1):
                ngrams[:, depth] = self.levels[depth]["word"][nodes]
                nodes = self._parents(depth, nodes) if depth else nodes
            self.container.check_unchanged()
            yield ngrams, counts
            self.container.release_pages()

    def _parents(self, level: int, nodes: Array) -> Array:
        # np.searchsorted would copy the whole strided column, so cut it down first.
        first = self.levels[level - 1]["first_child"]
        low, high = _lower_bounds(first, nodes[[0, -1]] + 1, np.array([0, 0]), np.array([len(first)] * 2))
        return np.asarray(low - 1 + np.searchsorted(first[low:high], nodes, side="right"))


def _lower_bounds(column: Array, values: Array, begin: Array, end: Array) -> Array:
    """Many binary searches at once, each in its own range."""
    low, high = begin.copy(), end.copy()
    unsettled = np.flatnonzero(low < high)
    while len(unsettled):
        middle = (low[unsettled] + high[unsettled]) // 2
        below = column[middle] < values[unsettled]
        low[unsettled[below]] = middle[below] + 1
        high[unsettled[~below]] = middle[~below]
        unsettled = unsettled[low[unsettled] < high[unsettled]]
    return low
