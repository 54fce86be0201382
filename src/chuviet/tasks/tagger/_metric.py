"""How well entities were found. One counts as right only with its exact start, end and label."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import zip_longest

from chuviet.errors import InputError
from chuviet.formats.entities._annotated import Labelled, Span


@dataclass(frozen=True)
class SpanScore:
    """Precision, recall and F1 are per cent, and 0 where there is nothing to divide by."""

    gold: int
    found: int
    right: int
    by_label: dict[str, "SpanScore"] = field(default_factory=dict)

    @property
    def precision(self) -> float:
        return 100 * self.right / self.found if self.right else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.right / self.gold if self.right else 0.0

    @property
    def f1(self) -> float:
        return 200 * self.right / (self.gold + self.found) if self.right else 0.0


@dataclass(frozen=True)
class EntityScore:
    sentences: int
    all_levels: SpanScore
    outermost: SpanScore
    """Of the entities that no longer one holds, in the gold and in the output each."""
    inner: SpanScore
    """Of the rest."""


def evaluate_entities(gold: Iterable[Iterable[Labelled]], found: Iterable[Iterable[Labelled]]) -> EntityScore:
    """Score each sentence's entities: any objects with `start`, `end` and `label`."""
    every, outermost, inner = _Tally(), _Tally(), _Tally()
    sentences = 0
    for gold_entities, found_entities in zip_longest(gold, found):
        if gold_entities is None or found_entities is None:
            shorter = "gold data" if gold_entities is None else "output"
            raise InputError(f"the {shorter} ends after sentence {sentences}, but the other goes on")
        want, got = (
            {Span(e.start, e.end, e.label) for e in side} for side in (gold_entities, found_entities)
        )
        want_inner, got_inner = _inner(want), _inner(got)
        every.add(want, got)
        outermost.add(want - want_inner, got - got_inner)
        inner.add(want_inner, got_inner)
        sentences += 1
    return EntityScore(sentences, every.score(), outermost.score(), inner.score())


def _inner(spans: set[Span]) -> set[Span]:
    held, reach = set(), -1
    for start, end in sorted({span[:2] for span in spans}, key=lambda extent: (extent[0], -extent[1])):
        if end <= reach:
            held.add((start, end))
        reach = max(reach, end)
    return {span for span in spans if span[:2] in held}


class _Tally:
    def __init__(self) -> None:
        self.counts = Counter[str](), Counter[str](), Counter[str]()

    def add(self, want: set[Span], got: set[Span]) -> None:
        for counts, spans in zip(self.counts, (want, got, want & got), strict=True):
            for span in spans:
                counts[span.label] += 1

    def score(self) -> SpanScore:
        gold, found, right = self.counts
        by_label = {
            label: SpanScore(gold[label], found[label], right[label]) for label in sorted(gold | found)
        }
        return SpanScore(gold.total(), found.total(), right.total(), by_label)
