"""N-gram counts that can be looked at, saved, merged and estimated from later."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from chuviet._extras import require
from chuviet._files import AnyPath, atomic_file, atomic_stream, content_suffix
from chuviet.errors import InputError
from chuviet.formats._count_lines import CountLine, format_count_line
from chuviet.lm._arrays import Array
from chuviet.lm._corpus import Corpus, CorpusLike
from chuviet.lm._preparation import AS_WRITTEN, Preparation, Units
from chuviet.lm.counts._counting import CountingOptions, count
from chuviet.lm.counts._trie import CountTrie
from chuviet.store._building import build
from chuviet.store._container import Container

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_TABLE_WORDS = 2000


class NgramCounts:
    """Counts of every order up to `order`. Pass one to LanguageModel.train in place of text."""

    def __init__(
        self,
        corpus: CorpusLike,
        order: int | None = None,
        *,
        units: Units = "words",
        vietnamese: bool = False,
        lowercase: bool = False,
        min_count: int = 1,
        vocabulary_size: int | None = None,
        vocabulary: AnyPath | Iterable[str] | None = None,
        encoding: str = "utf-8",
        memory: int | str | None = None,
        temp_dir: AnyPath | None = None,
        threads: int | None = None,
        progress: bool = False,
    ) -> None:
        """Count text, or read and add up counts files. The arguments are those of LanguageModel.train."""
        options = CountingOptions(
            order, Preparation(units, vietnamese, lowercase), (), min_count, vocabulary_size, vocabulary,
            memory, temp_dir, threads, progress,
        )  # fmt: skip
        self._count(Corpus(corpus, encoding), options, [])

    def _count(self, corpus: Corpus, options: CountingOptions, loaded: list[Container]) -> None:
        with count(corpus, options, loaded) as counted:
            self._container = build(
                counted.write, folder=Path(options.temp_dir) if options.temp_dir else None
            )
        self._trie = CountTrie(self._container)

    def __getstate__(self) -> Container:
        return self._container

    def __setstate__(self, container: Container) -> None:
        self._container, self._trie = container, CountTrie(container)

    def __add__(self, other: "NgramCounts") -> "NgramCounts":
        if not isinstance(other, NgramCounts):
            return NotImplemented
        merged = NgramCounts.__new__(NgramCounts)
        merged._count(
            Corpus(()), CountingOptions(min(self.order, other.order)), [self._container, other._container]
        )
        return merged

    @property
    def order(self) -> int:
        return self._trie.order

    @property
    def vocabulary(self) -> Sequence[str]:
        """Every word, in the order of the matrix's rows and columns."""
        return tuple(self._trie.words)

    @property
    def sizes(self) -> list[int]:
        """How many different n-grams each order has."""
        return [self._trie.size(level) for level in range(self.order)]

    def __getitem__(self, ngram: str | Sequence[str]) -> int:
        """The count of "a b" or ("a", "b"), in the words of `vocabulary`; 0 if it never occurred."""
        words = ngram.split() if isinstance(ngram, str) else ngram
        if not 1 <= len(words) <= self.order:
            raise InputError(f"these counts hold n-grams of 1 to {self.order} words, not {len(words)}")
        ids = np.array([[self._trie.ids.get(word, -1)] for word in words])
        node = ids[0]
        for level in range(1, len(words)):
            node = self._trie.find(level, node, ids[level])
        return int(self._trie.counts(len(words) - 1, node)[0])

    def __iter__(self) -> Iterator[tuple[tuple[str, ...], int]]:
        """Each n-gram with its count, the shortest first."""
        for level in range(self.order):
            yield from self._level(level)

    def _level(self, level: int) -> Iterator[tuple[tuple[str, ...], int]]:
        words = np.array(self._trie.words, object)
        for ngrams, counts in self._trie.rows(level):
            seen = counts > 0
            yield from zip(map(tuple, words[ngrams[seen]].tolist()), counts[seen].tolist(), strict=True)

    def _lines(self) -> Iterator[CountLine]:
        trie = self._trie
        preparation = None if trie.preparation == AS_WRITTEN else trie.preparation._asdict()
        for level in range(min(1, self.order - 1), self.order):
            totals = self._context_totals(level)
            for context, group in groupby(self._level(level), key=lambda item: item[0][:-1]):
                followers = {ngram[-1]: times for ngram, times in sorted(group, key=lambda item: -item[1])}
                total = next(totals) if level else int(trie.levels[0]["count"].sum())
                yield CountLine(list(context), total, followers, preparation)
                preparation = None

    def _context_totals(self, level: int) -> Iterator[int]:
        parents = self._trie.levels[level - 1]
        for start in range(0, len(parents), 1 << 16):
            block = parents[start : start + (1 << 16) + 1]
            yield from block["count"][:-1][np.diff(block["first_child"]) > 0].tolist()

    def save(self, path: AnyPath) -> None:
        """Write JSON Lines if the name ends in .jsonl or .json, perhaps compressed; else the binary form."""
        if content_suffix(Path(path)) in (".jsonl", ".json"):
            with atomic_stream(Path(path), "counts") as file:
                file.writelines(map(format_count_line, self._lines()))
        elif Path(path).suffix.lower() in (".gz", ".bz2", ".xz", ".arpa"):
            raise InputError(
                f"{path}: counts are saved in binary, or as JSON Lines under a name like counts.jsonl.gz"
            )
        else:
            with atomic_file(Path(path), "counts") as file:
                self._container.copy_to(file)

    def matrix(self) -> "csr_array":
        """Co-occurrences as a SciPy sparse matrix: [i, j] counts vocabulary[i] followed by vocabulary[j]."""
        sparse = require("scipy.sparse", "sparse")
        size, bigrams = self._trie.size(0), self._bigrams()
        columns = [bigrams["count"], bigrams["word"], self._trie.levels[0]["first_child"]]
        return sparse.csr_array(tuple(column.astype(np.int64) for column in columns), shape=(size, size))

    def table(self, words: int | Sequence[str] = 20) -> tuple[list[str], Array]:
        """The labels and the dense co-occurrences of some words, or of that many of the commonest."""
        self._bigrams()
        if not 1 <= (words if isinstance(words, int) else len(words)) <= MAX_TABLE_WORDS:
            raise InputError(f"a table holds 1 to {MAX_TABLE_WORDS} words; the sparse matrix holds all")
        if isinstance(words, int):
            frequencies = self._trie.levels[0]["count"][:-1].astype(np.int64)
            commonest = np.argsort(-frequencies, kind="stable")[:words]
            words = [self._trie.words[word] for word in commonest if frequencies[word]]
        ids = np.array([self._trie.ids.get(word, -1) for word in words])
        nodes = self._trie.find(1, np.repeat(ids, len(ids)), np.tile(ids, len(ids)))
        return list(words), self._trie.counts(1, nodes).astype(np.int64).reshape(len(ids), len(ids))

    def plot(self, path: AnyPath, words: int | Sequence[str] = 20) -> None:
        """Draw `table(words)` as a heat map, in the image format that the name ends in."""
        from chuviet.lm._plots import plot_heat_map

        plot_heat_map(*self.table(words), Path(path))

    def _bigrams(self) -> Array:
        if self.order < 2:
            raise InputError("co-occurrences need counts of order 2 or more")
        return self._trie.levels[1][:-1]
