"""Passes over segmented sentences, each as written and as people also type it."""

import random
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from chuviet import _native
from chuviet._progress import stage
from chuviet.tasks._segmentation_model import SegmenterModel
from chuviet.text import _encode

_BATCH = 16


class Schedule(NamedTuple):
    epochs: int
    rate: float
    dropout: float
    trust: float = 1.0
    """The share of the earlier weights to start from."""
    counted: bool = False
    """Whether the lexicon was counted from these sentences."""


def labelled(words: Iterable[str]) -> str:
    """A sentence as native code learns from it: one space inside a word, and two between words."""
    return "  ".join([" ".join(word.split()) for word in words])


def untrained(lexicon: tuple[bytes, bytes], bucket_bits: int) -> SegmenterModel:
    return SegmenterModel(*lexicon, bytes(4 << bucket_bits))


def fit(
    model: SegmenterModel, sentences: Sequence[str], schedule: Schedule, *, progress: bool = False
) -> SegmenterModel:
    trainer = _native.SegmenterTrainer(model.engine(), schedule.trust)
    order, chance = list(sentences), random.Random(0)
    with stage("Training", schedule.epochs * len(order), shown=progress) as advance:
        for epoch in range(schedule.epochs):
            chance.shuffle(order)
            for start in range(0, len(order), _BATCH):
                batch = order[start : start + _BATCH]
                done = (epoch + start / len(order)) / schedule.epochs
                text = b"\n".join([_as_typed(sentence, chance) for sentence in batch])
                trainer.learn(text, schedule.rate * (1 - done), schedule.dropout, schedule.counted)
                advance(len(batch))
    return model._replace(weights=trainer.packed())


def _as_typed(sentence: str, chance: random.Random) -> bytes:
    """The model sees text in capitals as it sees lower case, so one copy serves for both."""
    text = _encode(sentence.lower() if chance.random() < 0.4 else sentence)
    return _native.strip(text) if chance.random() < 0.3 else text
