"""The n-grams' scores for a whole batch: [places, 1 + columns], the natural log probability of each place's
target, and then of the words in `columns`."""

import math

import numpy as np
import torch
from torch import Tensor

from chuviet import _native
from chuviet.lm.ngram._model import BEGIN, Ngram
from chuviet.tasks._vector_table import Indices
from chuviet.training._device import sent
from recipes.suggest.text import Batch

# The records of a flat model's levels, as src/chuviet/store/README.md describes them.
_LEAF = [("word", "<u4"), ("prob", "<f4")]
_NODE = [*_LEAF, ("backoff", "<f4"), ("first_child", "<u4")]


def column_numbers(columns: Tensor, words: int) -> Tensor:
    """Each word's column, or 0 if it has none."""
    numbers = torch.arange(1, len(columns) + 1, device=columns.device)
    return columns.new_zeros(words).scatter_(0, columns, numbers)


def children(starts: Tensor, parents: Tensor) -> tuple[Tensor, Tensor]:
    """For all that lies between each parent's start and the next: its place in `parents`, and its index."""
    firsts = starts[parents]
    sizes = starts[parents + 1] - firsts
    owners = torch.repeat_interleave(sizes, output_size=int(sizes.sum()))
    shifts = firsts - sizes.cumsum(0) + sizes
    return owners, torch.arange(len(owners), device=owners.device) + shifts[owners]


def native_scores(batch: Batch, places: Indices, columns: Indices) -> np.ndarray:
    """For any n-grams, a word at a time."""
    native, scores = batch.ngram.native, np.empty((len(places), 1 + len(columns)), np.float32)
    wanted, rows = np.concatenate([[0], columns]), dict(zip(places.tolist(), scores, strict=True))
    words, targets = batch.words.ravel().tolist(), batch.targets.ravel().tolist()
    for place, (word, target) in enumerate(zip(words, targets, strict=True)):
        if word == BEGIN:
            state = _native.State()
        native.step(state, word, state)
        if place in rows:
            wanted[0] = target
            np.frombuffer(native.distribution(state), np.float32).take(wanted, out=rows[place], mode="clip")
    scores *= math.log(10)
    return scores


class _Level:
    """The n-grams that go on from those of the level above. The last of each level stands for none."""

    def __init__(self, above: np.ndarray, nodes: np.ndarray, word_count: int, device: torch.device) -> None:
        starts = above["first_child"].astype(np.int64)
        words, self._word_count = nodes["word"][:-1].astype(np.int64), word_count
        codes = np.repeat(np.arange(len(above) - 1), np.diff(starts)) * word_count + words
        self._codes = sent(np.append(codes, np.iinfo(np.int64).max), device)
        self._starts = sent(np.append(starts, starts[-1]), device)
        self._words = sent(words, device)
        self._probs = sent(nodes["prob"] * math.log(10), device)
        self._backoffs = sent(np.append(above["backoff"][:-1], np.float32(0)) * math.log(10), device)

    def find(self, contexts: Tensor, words: Tensor) -> Tensor:
        codes = contexts * self._word_count + words
        nodes = torch.searchsorted(self._codes, codes)
        return torch.where(self._codes[nodes] == codes, nodes, len(self._words))

    def score(self, contexts: Tensor, words: Tensor, shorter: Tensor) -> Tensor:
        """`shorter` holds the words' scores after a context of one word less."""
        nodes = self.find(contexts, words)
        return torch.where(nodes < len(self._words), self._probs[nodes], shorter + self._backoffs[contexts])

    def rows(self, contexts: Tensor, column_of: Tensor, shorter: Tensor) -> Tensor:
        """The same for all columns. The first takes the words that have no column, and means nothing."""
        rows = shorter + self._backoffs[contexts, None]
        owners, nodes = children(self._starts, contexts)
        rows[owners, column_of[self._words[nodes]]] = self._probs[nodes]
        return rows


class Trigrams:
    """A flat model of order 3 in tensors, so that a GPU need not wait for `native_scores`."""

    def __init__(self, ngram: Ngram, device: torch.device) -> None:
        ones, twos, threes = (
            np.frombuffer(ngram.container.arrays[f"level{level}"], record)
            for level, record in enumerate((_NODE, _NODE, _LEAF))
        )
        self._singles = sent(ones["prob"][:-1] * math.log(10), device)
        self._pairs = _Level(ones, twos, len(self._singles), device)
        self._triples = _Level(twos, threes, len(self._singles), device)

    def scores(self, batch: Batch, places: Indices, columns: Indices) -> Tensor:
        words = batch.words.ravel()
        arrays = words[places - 1], *np.unique(words[places], return_inverse=True), np.append(BEGIN, columns)
        befores, distinct, which, wanted = (sent(array, self._singles.device) for array in arrays)
        lasts, targets = distinct[which], sent(batch.targets.ravel()[places], wanted.device)
        column_of = column_numbers(wanted[1:], len(self._singles))
        # No pair ends with the opening of a sentence, so no context reaches into the sentence before.
        contexts = self._pairs.find(befores, lasts)
        after_one = self._pairs.rows(distinct, column_of, self._singles[wanted])
        scores = self._triples.rows(contexts, column_of, after_one.index_select(0, which))
        shorter = self._pairs.score(lasts, targets, self._singles[targets])
        scores[:, 0] = self._triples.score(contexts, targets, shorter)
        return scores
