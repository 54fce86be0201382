"""A trained restorer network as named one-dimensional arrays, which any container can hold."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from chuviet.errors import InputError
from chuviet.tasks._mark_classes import CASES, CLASSES
from chuviet.tasks._vector_table import Table
from chuviet.tasks.restorer._array_names import NETWORK
from chuviet.tasks.restorer._network_features import RESERVED_WORDS, Vocabulary

TABLES = ("words", "styles", "pairs", "forms")
_TYPES = {
    "encoder": "u1",
    "words": "u1",
    "pairs": "<u4",
    "form_starts": "<u4",
    "form_classes": "u1",
    "form_priors": "<f4",
    **{f"{name}_values": "i1" for name in TABLES},
    **{f"{name}_scales": "<f4" for name in TABLES},
}


@dataclass(frozen=True)
class NetworkWeights:
    vocabulary: Vocabulary
    tables: dict[str, Table]
    encoder: bytes  # an ONNX model

    def to_buffers(self) -> dict[str, bytes]:
        arrays = {"encoder": np.frombuffer(self.encoder, np.uint8), **self.vocabulary.to_arrays()}
        for name, table in self.tables.items():
            arrays |= {f"{name}_values": table.values.ravel(), f"{name}_scales": table.scales}
        return {NETWORK + name: arrays[name].astype(kind).tobytes() for name, kind in _TYPES.items()}

    @classmethod
    def from_buffers(cls, buffers: Mapping[str, bytes | memoryview]) -> "NetworkWeights":
        """The tables are not copied, so they may be views of a mapped file."""
        arrays = {name: np.frombuffer(buffers[NETWORK + name], kind) for name, kind in _TYPES.items()}
        tables = {}
        for name in TABLES:
            scales = arrays[f"{name}_scales"]
            tables[name] = Table(arrays[f"{name}_values"].reshape(len(scales), -1), scales)
        weights = cls(Vocabulary.from_arrays(arrays), tables, arrays["encoder"].tobytes())
        if not weights._is_sound():
            raise InputError("its network's tables do not fit together")
        return weights

    def _is_sound(self) -> bool:
        """Whether every look-up stays inside its table."""
        vocabulary, rows = self.vocabulary, {name: len(table.scales) for name, table in self.tables.items()}
        starts = vocabulary.form_starts
        return bool(
            len(RESERVED_WORDS) <= rows["words"] == len(vocabulary.words) == len(starts) - 1
            and rows["styles"] == CLASSES * CASES
            and rows["pairs"] == len(vocabulary.pairs) + 1 > 1
            and rows["forms"] == len(vocabulary.form_classes) == len(vocabulary.form_priors) == starts[-1]
            and self.tables["words"].values.shape[1] == self.tables["styles"].values.shape[1]
            and starts[0] == 0 <= np.diff(starts).min() <= np.diff(starts).max() <= CLASSES
            and vocabulary.form_classes.max() < CLASSES
        )
