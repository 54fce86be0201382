"""Carrying the fonts of a cell's letters over to its result."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from difflib import SequenceMatcher

from chuviet._native import strip

_TOKEN = re.compile(r"(?:[^\W_][\u0300-\u036f]*+)++|[^\s_]")


def moved_places(places: list[int], old: str, new: str) -> list[int]:
    """Where each of `places` in `old` is in `new`. Marks, spaces and joiners change; letters stay."""
    before, after = _letters(old), _letters(new)
    if len(before) != len(after):
        pairs = list(_matched(old, new))
        before, after = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    before, after = [*before, len(old)], [*after, len(new)]
    moved = [0]
    for place in places:
        index = bisect_left(before, place)
        # A place before a space stays before it, and none parts a letter from its marks.
        cut = max(after[index] - (before[index] - place), after[index - 1] + 1 if index else 0, moved[-1])
        while cut < len(new) and unicodedata.combining(new[cut]):
            cut += 1
        moved.append(cut)
    return moved[1:]


def _letters(text: str, start: int = 0) -> list[int]:
    return [
        index
        for index, character in enumerate(text, start)
        if not (character.isspace() or character == "_" or unicodedata.combining(character))
    ]


def _matched(old: str, new: str) -> Iterator[tuple[int, int]]:
    """The places of the same letter, where a result has also brackets, labels or other spellings."""
    sides = [list(_TOKEN.finditer(text)) for text in (old, new)]
    bare = [[strip(token[0].encode(errors="replace")) for token in side] for side in sides]
    for _, start, end, new_start, new_end in SequenceMatcher(None, bare[0], bare[1]).get_opcodes():
        for one, other in zip(sides[0][start:end], sides[1][new_start:new_end], strict=False):
            yield from zip(_letters(one[0], one.start()), _letters(other[0], other.start()), strict=False)
