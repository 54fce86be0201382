"""The restorer network's training text as arrays, and the vocabulary chosen from it."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
import xxhash
from numpy.typing import NDArray

from chuviet.errors import ChuvietError
from chuviet.tasks._mark_classes import CLASSES, bare_key, mark_class
from chuviet.tasks._vector_table import Indices
from chuviet.tasks.restorer._network_features import BOUNDARY, RESERVED_WORDS, UNKNOWN, Vocabulary

BLOCK_BYTES = 1 << 20
LINE_END = "</s>"
# A form rarer than this, in count or in its share of the word, is taken for a typing slip.
MIN_FORM_COUNT, MIN_FORM_SHARE = 2, 2e-5
# A syllable that takes marks needs a row to be restored at all; any other word is only context.
MARKED_PRIORITY = 30
ONE_SYLLABLE = re.compile("[^aeiouy]{0,3}[aeiouy]{1,4}[^aeiouy]{0,2}")


@dataclass(frozen=True)
class Corpus:
    """Each domain as one array of indices into `keys`, with a 0 after every sentence."""

    keys: list[str]
    domains: dict[str, NDArray[np.int32]]

    @classmethod
    def read(cls, files: Mapping[str, Path]) -> "Corpus":
        """Read files that hold a sentence a line, as space-separated keys in their original case."""
        numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {LINE_END: 0})
        domains = {}
        for name, file in files.items():
            blocks = [np.zeros(0, np.int32)]
            with file.open(encoding="utf-8") as stream:
                while lines := stream.readlines(BLOCK_BYTES):
                    keys = f" {LINE_END} ".join([*lines, ""]).split()
                    blocks.append(np.fromiter(map(numbers.__getitem__, keys), np.int32, len(keys)))
            domains[name] = np.concatenate(blocks)
        return cls(list(numbers), domains)

    def fingerprint(self) -> str:
        digest = xxhash.xxh3_64(" ".join(self.keys).encode())
        for name, text in self.domains.items():
            digest.update(name.encode())
            digest.update(text.data)
        return digest.hexdigest()

    def weighted_size(self, weights: Mapping[str, float]) -> float:
        return sum(weights.get(name, 1.0) * len(text) for name, text in self.domains.items())

    def key_counts(self, weights: Mapping[str, float]) -> NDArray[np.float64]:
        """A domain counts as often as its weight, or once. The ends of sentences do not count."""
        counts = np.zeros(len(self.keys))
        for name, text in self.domains.items():
            counts += weights.get(name, 1.0) * np.bincount(text, minlength=len(self.keys))
        counts[0] = 0
        return counts


def sentence_spans(text: NDArray[np.int32]) -> tuple[Indices, Indices]:
    """The start and the length of each sentence that is not empty."""
    ends = np.flatnonzero(text == 0)
    lengths = np.diff(ends, prepend=-1) - 1
    return (ends - lengths)[lengths > 0], lengths[lengths > 0]


def _frequent_pairs(
    corpus: Corpus, weights: Mapping[str, float], key_words: Indices, word_count: int, limit: int
) -> Indices:
    totals = np.zeros(word_count**2, np.float32)
    for name, text in corpus.domains.items():
        words = key_words.astype(np.int32)[text]
        codes, counts = np.unique(words[:-1] * word_count + words[1:], return_counts=True)
        totals[codes] += weights.get(name, 1.0) * counts
    seen = np.flatnonzero(totals)
    return np.sort(seen[np.argsort(-totals[seen], kind="stable")[:limit]])


def build_vocabulary(corpus: Corpus, weights: Mapping[str, float], words: int, pairs: int) -> Vocabulary:
    """Keep the commonest words and pairs, counting each domain as often as training will see it."""
    counts, weighted = corpus.key_counts({}), corpus.key_counts(weights)
    classes = np.array([mark_class(key) for key in corpus.keys])
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    key_bares = np.array([numbers[bare_key(key)] for key in corpus.keys])
    bares = list(numbers)

    is_syllable = np.array([ONE_SYLLABLE.fullmatch(bare) is not None for bare in bares])[key_bares]
    priority = np.bincount(key_bares, weighted * np.where(is_syllable & (classes > 0), MARKED_PRIORITY, 1))
    kept = np.argsort(-priority, kind="stable")[: min(words, np.count_nonzero(priority))]
    names = [*RESERVED_WORDS, *(bares[bare] for bare in kept)]
    bare_words = np.full(len(bares), UNKNOWN)
    bare_words[kept] = np.arange(len(RESERVED_WORDS), len(names))
    key_words = bare_words[key_bares]
    key_words[0] = BOUNDARY

    cells = key_words * CLASSES + classes
    seen, mass = (
        np.bincount(cells, values, len(names) * CLASSES).reshape(-1, CLASSES) for values in (counts, weighted)
    )
    shares = mass / mass.sum(axis=1, keepdims=True).clip(min=1e-9)
    is_form = (seen >= MIN_FORM_COUNT) & (shares >= MIN_FORM_SHARE)
    # A word that never takes marks leaves nothing to choose.
    is_form[~is_form[:, 1:].any(axis=1)] = False
    is_form[: len(RESERVED_WORDS)] = False
    if not is_form.any():
        raise ChuvietError("no accented word occurs twice: train on Vietnamese text that has its marks")
    return Vocabulary(
        words=names,
        pairs=_frequent_pairs(corpus, weights, key_words, len(names), pairs),
        form_starts=np.concatenate([[0], np.cumsum(is_form.sum(axis=1))]),
        form_classes=np.nonzero(is_form)[1],
        form_priors=np.log(shares[is_form]).astype(np.float32),
    )
