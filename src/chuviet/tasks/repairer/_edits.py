"""A repair's edits, and making one list of those of several stages."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import prod
from typing import NamedTuple

from chuviet.tasks._edits import Edit, apply_edits, offsets_before


class RepairEdit(NamedTuple):
    """`text` takes the place of the code points from `start` to `end`."""

    start: int
    end: int
    text: str
    kind: str
    confidence: float


def edited(text: str, edits: Sequence[RepairEdit]) -> str:
    return apply_edits(text, (Edit(*edit[:3]) for edit in edits))


def chained(first: list[RepairEdit], between: str, stages: list[list[RepairEdit]]) -> list[RepairEdit]:
    """Edits that do it all, where `first` gave `between`, and each stage edits what the last one gave."""
    for stage in stages:
        first, between = composed(first, between, stage), edited(between, stage)
    return first


def composed(first: list[RepairEdit], between: str, second: list[RepairEdit]) -> list[RepairEdit]:
    """Edits that do both, where `first` gave `between`, and `second` edits that. Overlaps merge."""
    if not first or not second:
        return first or second
    original = offsets_before([Edit(*edit[:3]) for edit in first])
    edits = []
    for start, end, earlier, later in _overlapping(first, second):
        inside = (Edit(edit.start - start, edit.end - start, edit.text) for edit in later)
        text, parts = apply_edits(between[start:end], inside), [*earlier, *later]
        confidence = prod(part.confidence for part in parts)
        edits.append(RepairEdit(original(start), original(end), text, parts[0].kind, confidence))
    return edits


def _overlapping(
    first: list[RepairEdit], second: list[RepairEdit]
) -> Iterator[tuple[int, int, list[RepairEdit], list[RepairEdit]]]:
    """Spans of the text between the stages, each with its edits from either. No edit is empty."""
    shifts = accumulate((len(edit.text) - (edit.end - edit.start) for edit in first), initial=0)
    spans = [
        (e.start + shift, e.start + shift + len(e.text), 0, e)
        for e, shift in zip(first, shifts, strict=False)
    ]
    spans += [(edit.start, edit.end, 1, edit) for edit in second]
    spans.sort()
    groups: tuple[list[RepairEdit], list[RepairEdit]] = [], []
    begin, reach = spans[0][:2]
    for start, end, stage, edit in spans:
        if start >= reach:
            yield begin, reach, *groups
            begin, groups = start, ([], [])
        reach = max(reach, end)
        groups[stage].append(edit)
    yield begin, reach, *groups
