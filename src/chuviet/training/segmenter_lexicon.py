"""A segmenter's lexicon: 16 bits of facts about each syllable, and each run of up to four.

Bits   Of a run                                       Of one syllable
0      It is in the dictionary                        The same
1      It is a listed name                            It is a family name
2-3    How often it is capitalised in plain text      The same
4-8    A pair's association and count in plain text   It is a middle name, a given name, part of a place
9-11   How often it is a word in segmented text       The same
12-13  How much segmented text says so                The same
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from chuviet import _native
from chuviet.text import _encode

Array: TypeAlias = NDArray[Any]

LONGEST = 4
DICTIONARY, NAME, MIDDLE_NAME, GIVEN_NAME, PLACE_PART = 1, 2, 16, 32, 64
_RECORD = np.dtype([("accented", "u8", LONGEST), ("bare", "u8", LONGEST), ("size", "u4"), ("look", "u4")])
_LOWER, _TITLE = 0, 1  # Look, of native/segment/pieces.h
_ENTRIES_PER_BUCKET = 3


def _records(text: str) -> Array:
    return np.frombuffer(_native.run_keys(_encode(text)), _RECORD)


class Lexicon:
    def __init__(self) -> None:
        self._parts: list[tuple[Array, Array]] = [(np.zeros(0, "u8"), np.zeros(0, "u4"))]

    def _add(self, keys: Array, facts: Array | int) -> None:
        self._parts.append((keys, np.broadcast_to(facts, keys.shape).astype("u4")))

    def add_list(self, words: Iterable[str], fact: int) -> None:
        plain = (" ".join(word.split()) for word in words if "".join(word.split()).isalpha())
        records = _records("\n".join(plain))
        for size in range(1, LONGEST + 1):
            whole = records[(records["size"] == size) & (records["accented"][:, size - 1] != 0)]
            self._add(whole["accented"][:, size - 1], fact)
            if size > 1 and fact == DICTIONARY:
                self._add(whole["bare"][:, size - 1], fact)

    def add_segmented(self, blocks: Iterable[str]) -> None:
        records = np.concatenate(list(map(_records, blocks)))
        for view, least in (("accented", 1), ("bare", 2)):
            for size in range(least, LONGEST + 1):
                runs = records[view][:, size - 1]
                keys, as_word = np.unique(runs[(records["size"] == size) & (runs != 0)], return_counts=True)
                runs = np.sort(runs)
                seen = np.searchsorted(runs, keys, "right") - np.searchsorted(runs, keys)
                share = 1 + np.digitize(as_word / seen, [0.05, 0.2, 0.5, 0.75, 0.9, 0.98])
                facts = share << 9 | np.digitize(as_word, [2, 5, 20]) << 12
                self._add(keys[as_word >= least], facts[as_word >= least])

    def add_plain(self, blocks: Iterable[str], pairs: int) -> None:
        """Facts about syllables, the pairs known so far, and so many more of the most telling `pairs`."""
        singles, doubles = _Tally(), _Tally()
        for records in map(_records, blocks):
            keys, looks = records["accented"], records["look"]
            title, lower = looks == _TITLE, looks == _LOWER
            singles.add(keys[:, 0], title, lower | title, keys[:, 0], keys[:, 0])
            cased = (lower | title)[:-1]
            doubles.add(keys[:-1, 1], title[:-1] & title[1:], cased, keys[:-1, 0], keys[1:, 0])
        one, two = singles.totals(), doubles.totals()
        common = one[one["count"] >= 20]
        self._add(common["key"], _capitals(common) << 2)

        two = two[two["count"] >= 3]
        left, right = (one["count"][np.searchsorted(one["key"], two[side])] for side in ("left", "right"))
        information = np.log2(two["count"] * float(one["count"].sum()) / left / right)
        association = 1 + np.digitize(information, [1.5, 3, 4.5, 6, 7.5, 9])
        facts = _capitals(two) << 2 | association << 4 | np.digitize(two["count"], [15, 100, 1000]) << 7
        known = np.isin(two["key"], np.concatenate([keys for keys, _ in self._parts]))
        worth = np.log2(two["count"]) + np.minimum(information, 8) + 2 * _capitals(two)
        kept = np.argsort(np.where(known, -np.inf, -worth), kind="stable")[: known.sum() + pairs]
        self._add(two["key"][kept], facts[kept])

    def packed(self) -> tuple[bytes, bytes]:
        """The starts and entries of a FactTable."""
        keys, owners = np.unique(np.concatenate([keys for keys, _ in self._parts]), return_inverse=True)
        entries = (keys & np.uint64(0xFFFF0000)).astype("u4")
        np.bitwise_or.at(entries, owners, np.concatenate([facts for _, facts in self._parts]))
        count = len(keys) // _ENTRIES_PER_BUCKET + 1
        buckets = (keys >> np.uint64(32)) * np.uint64(count) >> np.uint64(32)
        starts = np.searchsorted(buckets, np.arange(count + 1, dtype="u8"))
        return starts.astype("u4").tobytes(), entries.tobytes()


def _capitals(totals: Array) -> Array:
    return np.digitize(totals["titles"] / (totals["cased"] + 0.5), [0.1, 0.4, 0.8])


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
        self._parts = [self._merged(np.concatenate(self._parts))]
        return self._parts[0][self._parts[0]["key"] != 0]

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
