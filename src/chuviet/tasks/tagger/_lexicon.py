"""What a large corpus says of names and words: a vector for each, and how surely a phrase is a name."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
import xxhash
from numpy.typing import NDArray

from chuviet.tasks._mark_classes import bare_key
from chuviet.tasks._vector_table import Indices

Hashes = NDArray[np.uint64]

LONGEST = 6  # syllables in a phrase
VECTOR_WIDTH = 64
# A name's strength is 1 + 4 * (how often it has capitals, 0 to 5) + (how common it is, 0 to 3).
STRENGTHS = 25
_MOSTLY_CAPITALS = 13  # the least strength with 3 of 5 for capitals
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# An indicator is a yes-or-no feature of a token, and the network sums the vectors of those that hold. These
# say: the strength of each length of name that starts here, and that ends here; then the token's place in the
# chosen name, that name's strength, and the token's place in the chosen word.
_INDICATOR_SIZES = (*[STRENGTHS] * (2 * LONGEST - 1), LONGEST * LONGEST + 1, STRENGTHS, LONGEST * LONGEST + 1)
LEXICON_INDICATORS = sum(_INDICATOR_SIZES)
VECTORS = 4  # for a token: its own and its phrase's, from the names and from the words


def token_hashes(words: Sequence[str]) -> tuple[Hashes, Hashes]:
    """Of each word in lower case, with its marks and without."""
    marked, bare = (
        np.array([xxhash.xxh3_64_intdigest(form.encode(errors="replace")) for form in forms], np.uint64)
        for forms in (map(str.lower, words), map(bare_key, words))
    )
    return marked, bare


def phrase_keys(single: Hashes, several: Hashes) -> Iterator[NDArray[np.uint32]]:
    """For each length from 1, the key of the phrase that starts at each token."""
    yield (single >> np.uint64(32)).astype(np.uint32)
    rolling = several
    for length in range(2, LONGEST + 1):
        rolling = rolling[:-1] * _MULTIPLIER + several[length - 1 :]
        yield (rolling * _MULTIPLIER >> np.uint64(32)).astype(np.uint32)


class Cover(NamedTuple):
    """For each token, the phrase chosen among those that hold it."""

    rows: Indices
    places: Indices  # 0, or 1 + LONGEST * (length - 1) + the token's position


@dataclass(frozen=True)
class PhraseTable:
    """Product-quantised vectors under sorted keys. Row 0, with key 0, stands for any other phrase."""

    keys: NDArray[np.uint32]
    strengths: NDArray[np.uint8]
    codes: NDArray[np.uint8]  # [rows, parts]
    centres: NDArray[np.float32]  # [parts, 256, VECTOR_WIDTH / parts]

    def find(self, single: Hashes, several: Hashes, remaining: Indices) -> Indices:
        """[LONGEST, tokens]: the row of each phrase that fits in the `remaining` tokens of its sentence."""
        rows = np.zeros((LONGEST, len(single)), np.int64)
        for extra, keys in enumerate(phrase_keys(single, several)):
            found = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
            rows[extra, : len(keys)] = found * ((self.keys[found] == keys) & (remaining[: len(keys)] > extra))
        return rows

    def cover(self, rows: Indices, shortest: int) -> Cover:
        """A phrase that is mostly a name beats one that is not; then the longer, the stronger, the first."""
        chosen, places, best = np.zeros((3, rows.shape[1]), np.int64)
        for extra in range(shortest - 1, LONGEST):
            starts = np.flatnonzero(rows[extra])
            strengths = self.strengths[rows[extra, starts]].astype(np.int64)
            ranks = ((strengths >= _MOSTLY_CAPITALS) * LONGEST + extra) * STRENGTHS + strengths + 1
            for position in range(extra, -1, -1):
                wins = ranks > best[starts + position]
                tokens = starts[wins] + position
                chosen[tokens], best[tokens] = rows[extra, starts[wins]], ranks[wins]
                places[tokens] = 1 + LONGEST * extra + position
        return Cover(chosen, places)

    def vectors(self, rows: Indices) -> NDArray[np.float32]:
        parts, size, width = self.centres.shape
        centres = self.centres.reshape(-1, width).take(self.codes[rows] + np.arange(parts) * size, axis=0)
        vectors: NDArray[np.float32] = centres.reshape(*rows.shape, VECTOR_WIDTH) * (rows > 0)[..., None]
        return vectors


@dataclass(frozen=True)
class Lexicon:
    names: PhraseTable  # of several syllables, by their bare letters: a restorer often gets names wrong
    words: PhraseTable

    def describe(self, marked: Hashes, bare: Hashes, remaining: Indices) -> tuple[Indices, Indices]:
        """[tokens, VECTORS] rows for `vectors`, and [tokens, indicators] numbers below LEXICON_INDICATORS."""
        names, words = self.names.find(marked, bare, remaining), self.words.find(marked, marked, remaining)
        name, word = self.names.cover(names, 2), self.words.cover(words, 2)
        starting = self.names.strengths[names]
        # A phrase never runs past the last token, so only zeros roll round.
        ending = [np.roll(starting[extra], extra) for extra in range(1, LONGEST)]
        indicators = np.stack(
            [*starting, *ending, name.places, self.names.strengths[name.rows], word.places], 1
        )
        rows = np.stack([names[0], name.rows, words[0], word.rows], axis=1)
        return rows, indicators + np.cumsum([0, *_INDICATOR_SIZES[:-1]])

    def vectors(self, rows: Indices) -> NDArray[np.float32]:
        """[..., VECTORS] -> [..., VECTORS * VECTOR_WIDTH]."""
        halves = self.names.vectors(rows[..., :2]), self.words.vectors(rows[..., 2:])
        return np.concatenate(halves, axis=-2).reshape(*rows.shape[:-1], VECTORS * VECTOR_WIDTH)

    def to_buffers(self) -> dict[str, bytes]:
        return {
            f"{name}.{field.name}": getattr(table, field.name).tobytes()
            for name, table in (("names", self.names), ("words", self.words))
            for field in fields(table)
        }

    @classmethod
    def from_buffers(cls, buffers: Mapping[str, Any]) -> "Lexicon":
        def table(name: str) -> PhraseTable:
            keys = np.frombuffer(buffers[f"{name}.keys"], "<u4")
            codes = np.frombuffer(buffers[f"{name}.codes"], np.uint8).reshape(len(keys), -1)
            strengths = np.frombuffer(buffers[f"{name}.strengths"], np.uint8).reshape(len(keys))
            centres = np.frombuffer(buffers[f"{name}.centres"], "<f4")
            if strengths.max() >= STRENGTHS or len(centres) != 256 * VECTOR_WIDTH:
                raise ValueError("not a lexicon")
            return PhraseTable(keys, strengths, codes, centres.reshape(codes.shape[1], 256, -1))

        return cls(table("names"), table("words"))
