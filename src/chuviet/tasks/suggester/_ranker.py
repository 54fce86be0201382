"""Reordering the best suggestions by what a writer's counts say of each.

`Learned.mixed` trusts every count alike. This network of one hidden layer knows, for instance, that a name
which was written twice is likelier to return than a verb, and that the model has seen a repeat already.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chuviet.tasks.suggester._learned import Before, Learned, frequency

BUNDLED_RANKER = Path(__file__).parents[2] / "models" / "suggester_ranker.json"
RANKED = 24
_RAREST = 1e-9  # probabilities have this added, so that each has a logarithm

Floats = NDArray[np.float64]


class Choice(NamedTuple):
    """What may follow a history, best first, with the probabilities."""

    history: Sequence[str]
    usual: dict[str, float]
    """By the model alone."""
    mixed: dict[str, float]
    """With the writer's counts."""
    total: float
    """Of all the words that fit what has been typed."""

    @classmethod
    def of(
        cls,
        learned: Learned,
        histories: Mapping[Before, float],
        starts: Sequence[str],
        usual: dict[str, float],
        total: float,
    ) -> "Choice":
        return cls(next(iter(histories)), usual, *learned.mixed(histories, starts, usual, total))

    @property
    def best(self) -> list[str]:
        return list(islice(self.mixed, RANKED))

    def evidence(self, learned: Learned) -> Floats:
        """A row for each of the best words. The first column is the log of its probability so far."""
        words, last, written = self.best, self.history[-1], set(map(str.lower, self.history))
        after_one, after_two, sightings, size = learned.seen(self.history, words)
        least, most = min(self.usual.values(), default=0), max(self.usual.values(), default=0)
        chances = [
            (self.mixed[word], self.usual.get(word, least), frequency(word), most, self.total)
            for word in words
        ]
        sizes = size, sum(after_one.values()), len(after_one), sum(after_two.values())
        counts = [
            (seen.times, after_one.get(word, 0), after_two.get(word, 0), *sizes)
            for word, seen in zip(words, sightings, strict=True)
        ]
        kinds = [
            (word in self.usual, word in written, seen.name_share, last.istitle(), last.isalpha())
            for word, seen in zip(words, sightings, strict=True)
        ]
        return np.hstack([np.log(np.add(chances, _RAREST)), np.log1p(counts), kinds])


class Ranker(NamedTuple):
    inputs: Floats  # [columns of the evidence, units]
    biases: Floats
    outputs: Floats

    def gains(self, evidence: Floats) -> Floats:
        """What each row's log probability gains."""
        return np.tanh(evidence @ self.inputs + self.biases) @ self.outputs

    def reordered(self, choice: Choice, learned: Learned) -> dict[str, float]:
        """The best words share the probability that they had together."""
        if len(words := choice.best) < 2:
            return choice.mixed
        before = np.array([choice.mixed[word] for word in words])
        after = before * np.exp(self.gains(choice.evidence(learned)))
        changed = dict(zip(words, (after * before.sum() / after.sum()).tolist(), strict=True))
        return dict(sorted((choice.mixed | changed).items(), key=lambda item: -item[1]))


@cache
def bundled_ranker() -> Ranker:
    return Ranker(**{name: np.array(part) for name, part in json.loads(BUNDLED_RANKER.read_bytes()).items()})
