"""Replacing spans of a text, and finding the way back to its own offsets."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple


class Edit(NamedTuple):
    """`text` takes the place of the code points from `start` to `end`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """The edits are in order, and do not overlap."""
    pieces: list[str] = []
    copied = 0
    for start, end, replacement in edits:
        pieces += text[copied:start], replacement
        copied = end
    return "".join([*pieces, text[copied:]])


def offsets_before(edits: Sequence[Edit]) -> Callable[[int], int]:
    """From an offset in the edited text, not inside a replacement, to the same place in the original."""
    shifts = [0, *accumulate(edit.end - edit.start - len(edit.text) for edit in edits)]
    ends = [edit.end - shift for edit, shift in zip(edits, shifts[1:], strict=True)]
    return lambda offset: offset + shifts[bisect_right(ends, offset)]
