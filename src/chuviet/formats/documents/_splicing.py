"""Finding what a job changed in a paragraph, and giving each change to the piece that it belongs to."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from chuviet._native import strip
from chuviet.formats.documents._prose import ESCAPE, LITERAL, Piece, Splice

_LOOSE_MARK = re.compile("[\u0300-\u036f]")
# A letter with its marks. The empty match after a space weighs it double, so words keep to their own side.
_UNIT = re.compile(r"(?<=\s)|.[\u0300-\u036f]*", re.DOTALL)


def splices(
    pieces: list[Piece], text: str, results: list[tuple[int, int, str]], escape: Callable[[str], str]
) -> Iterator[Splice]:
    """`text` is that of the pieces, and `results` hold new text for spans of it, in order."""
    letter_for_letter = all(_differ_in_marks(text[start:end], result) for start, end, result in results)
    if letter_for_letter:
        whole, position = "", 0
        for start, end, result in results:
            whole += text[position:start] + result
            position = end
        whole += text[position:]
    else:
        letters = _new_letters(pieces, text, results)
    position = 0
    for old, start, end, kind in pieces:
        span = slice(position, position := position + len(old))
        if kind not in (LITERAL, ESCAPE):
            continue
        new = whole[span] if letter_for_letter else "".join(letters[span])
        if new == old:
            continue
        if kind == ESCAPE:
            new = escape(new)
        elif not letter_for_letter:
            new = "".join(a if a == b else escape(b) for a, b in zip(old, letters[span], strict=True))
        yield start, end, new


def _differ_in_marks(old: str, new: str) -> bool:
    return (
        len(old) == len(new)
        and strip(old.encode()) == strip(new.encode())
        and not _LOOSE_MARK.search(old + new)
    )


def _new_letters(pieces: list[Piece], text: str, results: list[tuple[int, int, str]]) -> list[str]:
    """What takes the place of each character. A word stays whole if its change would touch a fixed piece."""
    fixed = [kind not in (LITERAL, ESCAPE) for old, _, _, kind in pieces for _ in old]
    letters = list(text)
    for first, last, result in results:
        # Insertions come last, as they join letters that may themselves change.
        for start, end, new in sorted(_differences(text[first:last], result), key=lambda d: d[0] == d[1]):
            start, end = first + start, first + end
            if start < end:
                letters[start:end] = [new, *[""] * (end - start - 1)]
            elif start == last or (start > first and _joins_left(text, fixed, start)):
                letters[start - 1] += new
            else:
                letters[start] = new + letters[start]
    undone = 0
    for index in [index for index, old in enumerate(text) if fixed[index] and letters[index] != old]:
        start, end = index, max(index + 1, undone)
        while start > undone and not text[start - 1].isspace():
            start -= 1
        while end < len(text) and not text[end].isspace():
            end += 1
        letters[start:end], undone = text[start:end], end
    return letters


def _joins_left(text: str, fixed: list[bool], index: int) -> bool:
    if fixed[index - 1] or fixed[index]:
        return fixed[index]
    return text[index - 1].isalnum() or not text[index].isalnum()


def _differences(old: str, new: str) -> list[tuple[int, int, str]]:
    """Spans of `old` and their new text."""
    old_units, new_units = _UNIT.findall(old), _UNIT.findall(new)
    found, position = [], 0
    for old_span, new_span in _paired(old_units, new_units):
        before, after = "".join(old_units[old_span]), "".join(new_units[new_span])
        if not before and after.endswith(" ") and old[position - 1 : position] == " ":
            # A short form starts as its expansion does, so new words belong to the one before them.
            found.append((position - 1, position - 1, f" {after[:-1]}"))
        elif before != after:
            found.append((position, position + len(before), after))
        position += len(before)
    return found


def _paired(old: list[str], new: list[str]) -> Iterator[tuple[slice, slice]]:
    """Letters that differ at most in their marks, one by one, and the stretches between them."""
    from rapidfuzz.distance import Indel

    left = right = 0
    for block in Indel.editops("".join(map(_key, old)), "".join(map(_key, new))).as_matching_blocks():
        yield slice(left, block.a), slice(right, block.b)
        left, right = block.a + block.size, block.b + block.size
        for step in range(block.size):
            yield slice(block.a + step, block.a + step + 1), slice(block.b + step, block.b + step + 1)


@lru_cache(4096)
def _key(unit: str) -> str:
    return strip(unit.encode()).decode()[:1] or "\0"
