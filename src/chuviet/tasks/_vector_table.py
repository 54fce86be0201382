"""The tables of vectors that networks look their inputs up in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


class Table(NamedTuple):
    """An embedding table in 8 bits, with a scale for each row."""

    values: NDArray[np.int8]
    scales: NDArray[np.float32]

    @classmethod
    def quantise(cls, weights: NDArray[np.float32]) -> "Table":
        scales = np.abs(weights).max(axis=1) / np.float32(127)
        return cls(np.rint(weights / np.where(scales > 0, scales, 1)[:, None]).astype(np.int8), scales)

    def rows(self, indices: Indices) -> NDArray[np.float32]:
        return self.values[indices].astype(np.float32) * self.scales[indices][..., None]
