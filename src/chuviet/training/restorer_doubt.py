"""The worth of each n-gram to a restorer: what it says, where a small model is unsure of the marks."""

from collections.abc import Mapping
from itertools import groupby
from pathlib import Path

import numpy as np

from chuviet import _native
from chuviet._parallel import ordered_map
from chuviet.lm._corpus import Corpus
from chuviet.lm._count_trie import Array
from chuviet.lm._editing import entropy_importance
from chuviet.lm._ngram import NO_WORD, Ngram
from chuviet.text import strip


def rival_ranges(model: Ngram) -> list[tuple[int, int]]:
    """For each word, the ids of all that have its bare form. They are neighbours."""
    ranges: list[tuple[int, int]] = []
    for _, group in groupby(model.words, key=strip):
        size = len(list(group))
        ranges += [(len(ranges), len(ranges) + size)] * size
    return ranges


def measure_use(
    model: Ngram, small: Ngram, weights: Mapping[Path, float], threads: int
) -> tuple[list[Array], list[Array]]:
    """How often each n-gram occurs, and the sum of the small model's greatest doubt among its words."""
    ranges = rival_ranges(model)
    search = _native.SearchOptions(16, 3.5, True, True)

    def read(block: bytes) -> tuple[Array, Array]:
        words = model.native.score_lines(block, True, True, True).words()
        sure = np.frombuffer(_native.own_posteriors(small.native, words, ranges, search), np.float32)
        return np.frombuffer(model.native.match(words), np.uint32).reshape(model.order, -1), 1 - sure

    uses, doubts = ([np.zeros(size, np.float32) for size in model.native.sizes()] for _ in range(2))
    uses[0] = uses[0].astype(float)  # single precision cannot add ones to the commonest words' totals
    for file, weight in weights.items():
        for nodes, own_doubt in ordered_map(read, Corpus(file).blocks(), threads):
            doubt = np.zeros_like(own_doubt)
            for level, matched in enumerate(nodes):
                doubt = np.maximum(doubt, np.roll(own_doubt, level))
                found = matched != NO_WORD
                np.add.at(uses[level], matched[found], uses[level].dtype.type(weight))
                np.add.at(doubts[level], matched[found], np.float32(weight) * doubt[found])
    return uses, doubts


def restoration_importance(
    model: Ngram, uses: list[Array], doubts: list[Array], threads: int, *, floor: float, power: float
) -> list[Array]:
    """Relative entropy, times how often the context occurs, times (mean doubt + floor) ** power."""
    importance = entropy_importance(model, threads, weigh_history=False)
    for level in range(1, model.order):
        first_children = np.frombuffer(model.container.arrays[f"level{level - 1}"], np.uint32)[3::4]
        importance[level] *= np.repeat(uses[level - 1], np.diff(first_children))
        importance[level] *= (np.maximum(doubts[level], 0) / np.maximum(uses[level], 1e-9) + floor) ** power
    return importance
