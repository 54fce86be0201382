"""A segmenter's lexicon: 16 bits of facts about each syllable, and each run of up to four.

Bits   Of a run                                       Of one syllable
0      It is in the dictionary                        The same
1      It is a listed name                            It is a family name
2-3    How often it is capitalised in plain text      The same
4-8    A pair's association and count in plain text   It is a middle name, a given name, part of a place
9-11   How often it is a word in segmented text       The same
12-13  How much segmented text says so                The same
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from chuviet import _native
from chuviet.lm._arrays import Array
from chuviet.text import _encode

LONGEST = 4
DICTIONARY, NAME, MIDDLE_NAME, GIVEN_NAME, PLACE_PART = 1, 2, 16, 32, 64
_RECORD = np.dtype([("accented", "u8", LONGEST), ("bare", "u8", LONGEST), ("size", "u4"), ("look", "u4")])
_LOWER, _TITLE = 0, 1  # Look, of native/segment/pieces.h
_ENTRIES_PER_BUCKET = 3
# A measure becomes a feature by the steps that it passes. No tuning is on record.
_WORD_SHARE_STEPS = [0.05, 0.2, 0.5, 0.75, 0.9, 0.98]  # how often a run of syllables is one word
_WORD_COUNT_STEPS = [2, 5, 20]
_ASSOCIATION_STEPS = [1.5, 3, 4.5, 6, 7.5, 9]  # a pair's pointwise mutual information, in bits
_PAIR_COUNT_STEPS = [15, 100, 1000]
_CAPITAL_SHARE_STEPS = [0.1, 0.4, 0.8]
_LEAST_SYLLABLE_COUNT, _LEAST_PAIR_COUNT = 20, 3


def _records(text: str) -> Array:
    return np.frombuffer(_native.run_keys(_encode(text)), _RECORD)


class Facts(NamedTuple):
    """A key may come several times, and then has all of its bits."""

    keys: Array
    bits: Array

    def take(self, chosen: Array) -> "Facts":
        return Facts(self.keys[chosen], self.bits[chosen])


def _facts(keys: Array, bits: Array | int) -> Facts:
    return Facts(keys, np.broadcast_to(bits, keys.shape).astype("u2"))


def merged(parts: Iterable[Facts]) -> Facts:
    nothing = _facts(np.zeros(0, "u8"), 0)
    return Facts(*map(np.concatenate, zip(nothing, *parts, strict=True)))


def listed_facts(words: Iterable[str], bit: int) -> Facts:
    plain = (" ".join(word.split()) for word in words if "".join(word.split()).isalpha())
    records = _records("\n".join(plain))
    parts = []
    for size in range(1, LONGEST + 1):
        whole = records[(records["size"] == size) & (records["accented"][:, size - 1] != 0)]
        parts.append(_facts(whole["accented"][:, size - 1], bit))
        if size > 1 and bit == DICTIONARY:
            parts.append(_facts(whole["bare"][:, size - 1], bit))
    return merged(parts)


def segmented_facts(folds: Sequence[Sequence[str]]) -> list[Facts]:
    """What the other folds say, for each fold of labelled sentences; and last, what they all say."""
    parts: list[list[Facts]] = [[] for _ in range(len(folds) + 1)]
    for view, least in (("accented", 1), ("bare", 2)):
        records = [_runs(fold, view) for fold in folds]
        for size in range(least, LONGEST + 1):
            words = [runs[sizes == size, size - 1] for runs, sizes in records]
            keys = np.unique(np.concatenate(words))
            keys = keys[keys != 0]
            as_words = [_occurrences(keys, each) for each in words]
            as_runs = [_occurrences(keys, runs[:, size - 1]) for runs, _ in records]
            for part, own_words, own_runs in zip(parts, [*as_words, 0], [*as_runs, 0], strict=True):
                as_word, seen = np.sum(as_words, 0) - own_words, np.sum(as_runs, 0) - own_runs
                share = 1 + np.digitize(as_word / np.maximum(seen, 1), _WORD_SHARE_STEPS)
                bits = share << 9 | np.digitize(as_word, _WORD_COUNT_STEPS) << 12
                part.append(_facts(keys, bits).take(as_word >= least))
    return list(map(merged, parts))


def _runs(sentences: Sequence[str], view: str) -> tuple[Array, Array]:
    records = _records("\n".join(sentences))
    return records[view].copy(), records["size"].astype("u2")


def _occurrences(keys: Array, among: Array) -> Array:
    among = np.sort(among)
    return np.searchsorted(among, keys, "right") - np.searchsorted(among, keys)


def plain_facts(blocks: Iterable[str]) -> tuple[Facts, Facts]:
    """Of syllables, and of pairs with the most telling first."""
    singles, doubles = _Tally(), _Tally()
    for records in map(_records, blocks):
        keys, looks = records["accented"], records["look"]
        title, lower = looks == _TITLE, looks == _LOWER
        singles.add(keys[:, 0], title, lower | title, keys[:, 0], keys[:, 0])
        cased = (lower | title)[:-1]
        doubles.add(keys[:-1, 1], title[:-1] & title[1:], cased, keys[:-1, 0], keys[1:, 0])
    one, two = singles.totals(), doubles.totals()
    common, two = one[one["count"] >= _LEAST_SYLLABLE_COUNT], two[two["count"] >= _LEAST_PAIR_COUNT]
    left, right = (one["count"][np.searchsorted(one["key"], two[side])] for side in ("left", "right"))
    information = np.log2(two["count"] * float(one["count"].sum()) / left / right)
    association = 1 + np.digitize(information, _ASSOCIATION_STEPS)
    bits = _capitals(two) << 2 | association << 4 | np.digitize(two["count"], _PAIR_COUNT_STEPS) << 7
    worth = np.log2(two["count"]) + np.minimum(information, 8) + 2 * _capitals(two)
    pairs = _facts(two["key"], bits).take(np.argsort(-worth, kind="stable"))
    return _facts(common["key"], _capitals(common) << 2), pairs


def with_pairs(known: Facts, pairs: Facts, others: int) -> Facts:
    """Adds what `pairs` says of those that are known, and the first so many `others`."""
    kept = np.isin(pairs.keys, known.keys)
    kept[np.flatnonzero(~kept)[:others]] = True
    return merged([known, pairs.take(kept)])


def packed(facts: Facts) -> tuple[bytes, bytes]:
    """The starts and entries of a FactTable."""
    keys, owners = np.unique(facts.keys, return_inverse=True)
    entries = (keys & np.uint64(0xFFFF0000)).astype("u4")
    np.bitwise_or.at(entries, owners, facts.bits)
    count = len(keys) // _ENTRIES_PER_BUCKET + 1
    buckets = (keys >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)
    starts = np.searchsorted(buckets, np.arange(count + 1, dtype="u8"))
    return starts.astype("u4").tobytes(), entries.tobytes()


def _capitals(totals: Array) -> Array:
    share: Array = totals["titles"] / (totals["cased"] + 0.5)
    return np.digitize(share, _CAPITAL_SHARE_STEPS)


class _Tally:
    """Counts by key, merged now and then so that memory follows the number of distinct keys."""

    _COUNTS = ("count", "titles", "cased")
    _ROW = np.dtype([("key", "u8"), ("left", "u8"), ("right", "u8"), *((name, "u4") for name in _COUNTS)])

    def __init__(self) -> None:
        self._parts = [np.zeros(0, self._ROW)]

    def add(self, keys: Array, titles: Array, cased: Array, left: Array, right: Array) -> None:
        rows = np.ones(len(keys), self._ROW)
        rows["key"], rows["titles"], rows["cased"], rows["left"], rows["right"] = (
            keys,
            titles,
            cased,
            left,
            right,
        )
        self._parts.append(self._merged(rows))
        if sum(map(len, self._parts[1:])) > 2 * len(self._parts[0]):
            self.totals()

    def totals(self) -> Array:
        rows = self._merged(np.concatenate(self._parts))
        self._parts = [rows]
        return rows.compress(rows["key"] != 0)

    def _merged(self, rows: Array) -> Array:
        if not len(rows):
            return rows
        order = np.argsort(rows["key"])
        keys = rows["key"][order]
        firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
        merged = rows.take(order[firsts])
        for name in self._COUNTS:
            merged[name] = np.add.reduceat(rows[name][order], firsts)
        return merged
