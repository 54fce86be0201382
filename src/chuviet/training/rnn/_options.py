"""What the RNN trainer takes, reports and returns. Needs no torch."""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from chuviet.errors import InputError

Cell = Literal["rnn", "gru", "lstm"]

# Without gates, a plain RNN is unstable at the rate that suits the others.
_LEARNING_RATES = {"rnn": 1e-3, "gru": 3e-3, "lstm": 4e-3}
_MAX_SIZE, _MAX_LAYERS, _MAX_BPTT = 4096, 16, 4096


@dataclass(frozen=True)
class RnnOptions:
    """The defaults suit about a million words on a CPU."""

    cell: Cell = "lstm"
    size: int = 384
    """Width of the embedding and of each recurrent layer."""
    layers: int = 1
    tied: bool = True
    """Whether the softmax shares the embedding's weights."""
    min_count: int = 2
    """Rarer words become `<unk>`, which is how the model learns how likely an unknown word is."""
    max_vocabulary: int = 50_000
    """The most words kept, not counting the three markers."""

    epochs: int = 12
    minutes: float | None = None
    """A time limit. The learning rate anneals so as to finish by then, which makes a run unrepeatable."""
    patience: int = 3
    """Stop after this many epochs in a row without a better dev perplexity."""
    dev_tokens: int = 100_000
    """A larger dev text is thinned evenly to about this size for the check after each epoch."""

    batch_size: int = 32
    bptt: int = 32
    """Gradients flow back through this many words; the state is carried further."""
    passage_words: int = 64
    """About this many words, in whole lines, are read between two resets of the state."""
    samples: int = 1500
    """Words in each step's sampled softmax; 0 for the exact one. Evaluation is always exact."""
    learning_rate: float | None = None
    """AdamW's peak rate; by default one that suits the cell."""
    weight_decay: float = 0.1
    clip: float = 0.5
    """The largest gradient norm."""
    dropout: float = 0.35
    """On each layer's input and on the output. Recurrent weights are dropped at half this rate."""
    seed: int = 0
    device: str | None = None
    """A torch device; by default a CUDA GPU if there is one."""

    def __post_init__(self) -> None:
        if self.cell not in _LEARNING_RATES:
            raise InputError(f"unknown RNN cell {self.cell!r}: choose rnn, gru or lstm")
        counts = ("size", "layers", "min_count", "max_vocabulary", "epochs", "patience", "dev_tokens")
        for name in (*counts, "batch_size", "bptt", "passage_words"):
            self._check(name, 1 <= getattr(self, name) < math.inf, "at least 1")
        for name in ("samples", "weight_decay", "seed"):
            self._check(name, 0 <= getattr(self, name) < math.inf, "0 or more")
        for name in ("minutes", "learning_rate", "clip"):
            self._check(name, getattr(self, name) is None or 0 < getattr(self, name) < math.inf, "above 0")
        self._check("seed", self.seed < 2**63, "below 2^63")
        self._check("size", self.size <= _MAX_SIZE, f"at most {_MAX_SIZE}")
        self._check("layers", self.layers <= _MAX_LAYERS, f"at most {_MAX_LAYERS}")
        self._check("bptt", self.bptt <= _MAX_BPTT, f"at most {_MAX_BPTT}")
        self._check("dropout", 0 <= self.dropout < 1, "at least 0 and below 1")

    def _check(self, name: str, valid: bool, expected: str) -> None:
        if not valid:
            raise InputError(f"{name} must be {expected}, not {getattr(self, name)}")

    @property
    def peak_rate(self) -> float:
        return self.learning_rate or _LEARNING_RATES[self.cell]


class RnnProgress(NamedTuple):
    """Sent after every step, and once more after each epoch's dev check."""

    fraction: float
    """Of the whole run, from 0 to 1. Early stopping ends a run short of 1."""
    epoch: int
    """From 1."""
    loss: float
    """Recent training loss in nats per word. Dropout raises it and a sampled softmax lowers it."""
    dev_perplexity: float | None
    """Of the last finished epoch."""


class TrainedRnn(NamedTuple):
    onnx: bytes
    vocabulary: list[str]
    report: dict[str, Any]
