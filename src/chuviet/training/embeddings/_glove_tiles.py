"""One tile of GloVe's counts, laid out for the gradient of its weighted least squares."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from chuviet.training.embeddings._glove_counts import Cells

# f(x) = min(1, x / X_MAX) ** ALPHA. Stanford's demo takes 10; the paper's 100 is for billions of words.
X_MAX, ALPHA = 10.0, 0.75


class Tile(NamedTuple):
    """Compressed sparse rows, and the same cells by column, so that no gradient is scattered."""

    row_starts: Tensor
    column_starts: Tensor
    columns: Tensor
    column_order: Tensor
    rows_in_column_order: Tensor
    weights: Tensor
    log_counts: Tensor

    @staticmethod
    def write(path: Path, cells: Cells, size: int, *, on_diagonal: bool) -> None:
        rows, columns, counts = cells
        weights = np.minimum(counts / X_MAX, 1) ** ALPHA
        if on_diagonal:  # each tile is also fitted transposed, which visits these cells again
            weights[rows == columns] /= 2
        order = np.sort(columns << 32 | np.arange(len(columns))) & 0xFFFFFFFF  # a quicker stable argsort
        places = np.arange(size + 1)
        starts = np.searchsorted(rows, places), np.searchsorted(columns[order], places)
        with path.open("wb") as file:
            file.write(np.concatenate([*starts, columns, order, rows[order]], dtype=np.int32).data)
            file.write(np.concatenate([weights, np.log(counts)], dtype=np.float32).data)

    @classmethod
    def read(cls, path: Path, size: int) -> "Tile":
        numbers = torch.from_numpy(np.fromfile(path, np.int32))
        cells = (len(numbers) - 2 * (size + 1)) // 5
        *indexes, weights, log_counts = torch.split(numbers, [size + 1] * 2 + [cells] * 5)
        return cls._make([*indexes, weights.view(torch.float32), log_counts.view(torch.float32)])

    def gradients(self, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        """Of ½ Σ f(x) (left[row] · right[column] − log x)², for both tables of shape [size, width]."""
        shape = len(left), len(right)
        targets = torch.sparse_csr_tensor(
            self.row_starts, self.columns, self.log_counts, shape, check_invariants=False
        )
        errors = torch.sparse.sampled_addmm(targets, left, right.T, beta=-1).values().mul_(self.weights)
        by_column = errors.index_select(0, self.column_order)
        return (
            _weighted_sums(right, self.columns, self.row_starts, errors),
            _weighted_sums(left, self.rows_in_column_order, self.column_starts, by_column),
        )


def _weighted_sums(table: Tensor, indexes: Tensor, starts: Tensor, weights: Tensor) -> Tensor:
    """A sparse matrix times `table`, at twice the speed of torch.sparse.mm."""
    return embedding_bag(
        indexes, table, starts, mode="sum", per_sample_weights=weights, include_last_offset=True
    )
