"""GloVe (Pennington, Socher and Manning, 2014): AdaGrad on weighted least squares, a tile at a step.

A tile's two blocks of vectors fit in the processor's cache. The tiles of a round share no block, so threads
need no locks, and any number of them gives the same vectors.
"""

import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from chuviet._parallel import ordered_map
from chuviet._progress import stage
from chuviet.training._device import torch_threads
from chuviet.training.embeddings._glove_counts import block_count, count_tiles
from chuviet.training.embeddings._glove_tiles import Tile
from chuviet.training.embeddings._text import Settings, Text

LEARNING_RATE = 0.1  # of AdaGrad. No tuning is on record.
FIRST_SQUARES = 1.0  # its sums of squared gradients start here, as in Stanford's code
_WORDS, _CONTEXTS = 0, 1


class Glove:
    """Rows are [vector, bias, 1] for words and [vector, 1, bias] for contexts: a product adds both biases."""

    def __init__(self, words: int, width: int, blocks: int, folder: Path, seed: int) -> None:
        self.words, self.width, self.blocks, self.folder = words, width, blocks, folder
        self.size = -(-words // blocks)
        self.random = np.random.default_rng(seed)
        self.tiles: dict[tuple[int, int], Path] = {}
        start = (self.random.random((2, blocks, self.size, width + 2), np.float32) - 0.5) / width
        self.tables = torch.from_numpy(start)
        self.squares = torch.full_like(self.tables, FIRST_SQUARES)
        for side, column in (_WORDS, -1), (_CONTEXTS, -2):
            self.tables[side, ..., column] = 1
            self.squares[side, ..., column] = torch.inf  # so AdaGrad never moves the ones

    def count(self, text: Text, window: int, advance: Callable[[int], None]) -> None:
        for (first, second), cells in count_tiles(
            text.path, list(text.counts), window, self.blocks, self.folder, advance
        ):
            path = self.tiles[first, second] = self.folder / f"{first}-{second}.tile"
            Tile.write(path, cells, self.size, on_diagonal=first == second)

    def epoch(self, threads: int, advance: Callable[[int], None]) -> None:
        word_blocks, context_blocks, shifts = (self.random.permutation(self.blocks) for _ in range(3))
        for shift in shifts:
            pairs = zip(word_blocks.tolist(), np.roll(context_blocks, shift).tolist(), strict=True)
            for _ in ordered_map(lambda pair: self._fit(*pair), pairs, threads):
                advance(1)

    def vectors(self) -> NDArray[np.float32]:
        """Each word's two vectors added, as the paper advises."""
        both = self.tables[..., : self.width].sum(0)
        return both.transpose(0, 1).reshape(-1, self.width)[: self.words].numpy()

    def _fit(self, word_block: int, context_block: int) -> None:
        path = self.tiles.get((min(word_block, context_block), max(word_block, context_block)))
        if not path:
            return
        tile = Tile.read(path, self.size)
        words, contexts = (_WORDS, word_block), (_CONTEXTS, context_block)
        if word_block <= context_block:
            self._step(tile, words, contexts)
        if word_block >= context_block:
            self._step(tile, contexts, words)

    def _step(self, tile: Tile, rows: tuple[int, int], columns: tuple[int, int]) -> None:
        gradients = tile.gradients(self.tables[rows], self.tables[columns])
        for block, gradient in zip((rows, columns), gradients, strict=True):
            squares = self.squares[block].addcmul_(gradient, gradient)
            self.tables[block].addcdiv_(gradient, squares.sqrt(), value=-LEARNING_RATE)


def train_vectors(text: Text, settings: Settings) -> NDArray[np.float32]:
    blocks = block_count(text.tokens * settings.window)
    with torch_threads(1):  # a step is too small to share out
        model = Glove(len(text.counts), settings.width, blocks, text.path.parent, settings.seed)
        with stage("Counting", text.path.stat().st_size, shown=settings.progress) as advance:
            model.count(text, settings.window, advance)
        steps = settings.epochs * blocks**2
        with warnings.catch_warnings(), stage("Training", steps, shown=settings.progress) as advance:
            warnings.filterwarnings("ignore", "Sparse (CSR tensor support|invariant checks)")
            for _ in range(settings.epochs):
                model.epoch(settings.threads, advance)
        return model.vectors()
