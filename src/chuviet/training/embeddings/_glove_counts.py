"""GloVe's co-occurrence counts, kept on disk in tiles so that memory holds one run of pairs or one tile.

Word i is place i // blocks of block i % blocks. With words in order of frequency, the tiles between
blocks are about equally full. Counts are symmetric, so only the upper triangle is kept.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# A pair is one sortable key: row block, column block, row, column and distance.
_BLOCK_BITS, _PLACE_BITS, _DISTANCE_BITS = 6, 22, 7
_TILE_SHIFT = 2 * _PLACE_BITS + _DISTANCE_BITS
_CELL = np.dtype([("key", np.int64), ("count", np.float32)])
RUN_PAIRS = 1 << 22


class Cells(NamedTuple):
    """The counts of one tile that are not zero, by row and then column."""

    rows: NDArray[np.int64]
    columns: NDArray[np.int64]
    counts: NDArray[np.float64]


def block_count(pairs: int) -> int:
    """Tiles large enough to outweigh the cost of a call, and many enough to give each word many steps."""
    return min(max(math.isqrt(pairs // 100_000), 4), 1 << _BLOCK_BITS)


def count_tiles(
    text: Path, words: Sequence[str], window: int, blocks: int, folder: Path, advance: Callable[[int], None]
) -> Iterator[tuple[tuple[int, int], Cells]]:
    """Two words d apart in a line count 1/d. As in Stanford's GloVe, words that are not listed close up."""
    spills: dict[int, Path] = {}
    for keys in _runs(text, words, window, blocks, advance):
        keys.sort()
        distances = (keys & ((1 << _DISTANCE_BITS) - 1)).astype(np.float32)
        cells, counts = _sum_equal(keys >> _DISTANCE_BITS, 1 / distances)
        run = np.empty(len(cells), _CELL)
        run["key"], run["count"] = cells, counts
        tiles = cells >> 2 * _PLACE_BITS
        starts = _starts(tiles)
        for tile, part in zip(tiles[starts].tolist(), np.split(run, starts[1:]), strict=True):
            with spills.setdefault(tile, folder / f"{tile}.pairs").open("ab") as file:
                file.write(part.data)
    for tile, spill in sorted(spills.items()):
        first, second = divmod(tile, 1 << _BLOCK_BITS)
        yield (first, second), _merge(np.fromfile(spill, _CELL), on_diagonal=first == second)
        spill.unlink()


def _runs(
    text: Path, words: Sequence[str], window: int, blocks: int, advance: Callable[[int], None]
) -> Iterator[NDArray[np.int64]]:
    """The keys of at most RUN_PAIRS pairs at a time."""
    index = {word.encode(): number for number, word in enumerate(words)}
    place, block = np.divmod(np.arange(len(words), dtype=np.int64), blocks)
    as_row = block << (_TILE_SHIFT + _BLOCK_BITS) | place << (_PLACE_BITS + _DISTANCE_BITS)
    as_column = block << _TILE_SHIFT | place << _DISTANCE_BITS
    step = max(RUN_PAIRS // window, 1)
    with text.open("rb") as file:
        while lines := file.readlines(5 * step):
            sentences = [line.split() for line in lines]
            ids = np.fromiter(map(index.get, chain.from_iterable(sentences), repeat(-1)), np.int64)
            line_of = np.repeat(np.arange(len(lines)), list(map(len, sentences)))[ids >= 0]
            ids = ids[ids >= 0]
            for start in range(0, len(ids), step):
                part = slice(start, start + step + window)
                keys = _pair_keys(as_row[ids[part]], as_column[ids[part]], line_of[part], step, window)
                if len(keys):
                    yield keys
            advance(sum(map(len, lines)))


def _pair_keys(
    as_row: NDArray[np.int64],
    as_column: NDArray[np.int64],
    line_of: NDArray[np.int64],
    size: int,
    window: int,
) -> NDArray[np.int64]:
    """The pairs that start in the first `size` words."""
    keys = []
    for distance in range(1, window + 1):
        count = max(min(size, len(line_of) - distance), 0)
        left, right = slice(count), slice(distance, distance + count)
        upper = np.minimum(as_row[left] | as_column[right], as_row[right] | as_column[left])
        keys.append(upper[line_of[left] == line_of[right]] | distance)
    return np.concatenate(keys)


def _merge(runs: NDArray[np.void], *, on_diagonal: bool) -> Cells:
    order = np.argsort(runs["key"], kind="stable")  # a merge sort, which gains from the sorted runs
    keys, counts = _sum_equal(runs["key"][order], runs["count"][order].astype(np.float64))
    mask = (1 << _PLACE_BITS) - 1
    cells = Cells(keys >> _PLACE_BITS & mask, keys & mask, counts)
    if on_diagonal:  # a word near itself was seen from both sides
        counts[cells.rows == cells.columns] *= 2
    return cells


def _starts(keys: NDArray[np.int64]) -> NDArray[np.intp]:
    return np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1]]))


def _sum_equal(
    keys: NDArray[np.int64], values: NDArray[np.floating]
) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    starts = _starts(keys)
    return keys[starts], np.add.reduceat(values, starts, dtype=np.float64)
