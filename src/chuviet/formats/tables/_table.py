"""What the table formats share: finding the column, and handing its cells out to be changed."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from chuviet._unicode import normal_form
from chuviet.errors import InputError

HEADER_ROWS = 100
_LISTED_NAMES, _LISTED_LENGTH = 100, 60
_NUMBER = re.compile(r"\s*[-+]?\d[\d.,]*\s*")


class Columns(NamedTuple):
    """The column to read, and a new one for the results if they are not to replace it.

    An empty `source` names no column, so the reader refuses, and lists the real ones.
    """

    source: str
    into: str | None = None


class Batch(NamedTuple):
    """A piece of a file. `write` takes a result for each text, and gives the piece's new bytes."""

    texts: list[str]
    write: Callable[[list[str]], bytes]


class LineBatch(NamedTuple):
    """A quicker `Batch`, whose texts are lines of UTF-8.

    `write` takes lines of results and the offset of its first, and gives the new bytes and the next offset.
    """

    lines: bytes
    write: Callable[[bytes, int], tuple[bytes, int]]


def folded(name: str) -> str:
    """A name without its letter case, Unicode form, and unseen characters."""
    return normal_form("NFC", " ".join(re.sub("[\ufeff\u200b]", "", name).split()).casefold())


def find_name(names: Sequence[str], wanted: str, place: str) -> int | None:
    """Where `wanted` is. Of several that differ only as `folded` allows, it must be spelled like one."""
    key = folded(wanted)
    found = [index for index, name in enumerate(names) if folded(name) == key]
    exact = [index for index in found if names[index] == wanted]
    if len(found) > 1 and len(exact) != 1:
        which = ", ".join(f"{names[index]!r} (column {index + 1})" for index in found[:_LISTED_NAMES])
        raise InputError(f"{place}: {wanted!r} could be {which}; rename all but one")
    return next(iter(exact or found), None)


def find_column(header: Sequence[str], columns: Columns, place: str) -> int:
    index = find_name(header, columns.source, place)
    if index is None:
        raise missing_column(header, columns, place)
    if columns.into is not None and folded(columns.into) in map(folded, header):
        raise InputError(f"{place}: there is already a column {columns.into!r}; --into names a new one")
    return index


def missing_column(header: Iterable[str], columns: Columns, place: str) -> InputError:
    names = listed(header)
    real = f"the columns are {names}" if names else "the table is empty"
    if not columns.source:
        return InputError(f"{place} is a table; name the column to read with --column; {real}")
    return InputError(f"{place}: no column is named {columns.source!r}; {real}")


def listed(names: Iterable[str]) -> str:
    """For a message. repr keeps a file's control characters from the terminal."""
    shown = [repr(name.strip()[:_LISTED_LENGTH]) for name in names if name.strip()]
    more = len(shown) - _LISTED_NAMES
    return ", ".join(shown[:_LISTED_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def find_header(rows: Sequence[Sequence[str]], name: str) -> int | None:
    """Which of a table's first rows is the header with `name`. A title or a value may hold that word too."""
    key, widths = folded(name), [width(row) for row in rows]

    def holds_values(index: int) -> bool:
        return index > 0 and widths[index - 1] >= widths[index] and any(map(_NUMBER.fullmatch, rows[index]))

    found = [index for index, row in enumerate(rows) if key and key in map(folded, row)]
    found = [index for index in found if _NUMBER.fullmatch(name) or not holds_values(index)]
    usual = _median(widths)
    return min(found, key=lambda index: widths[index] < usual, default=None)


def likely_header(rows: Sequence[Sequence[str]]) -> Sequence[str]:
    """Without a name to go by: the first row that is about as full as most."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = max(1, _median(filled) * 2 / 3)
    return next((row for row, count in zip(rows, filled, strict=True) if count >= usual), ())


def width(row: Sequence[str]) -> int:
    """Up to the last cell that holds something."""
    return next((index for index in range(len(row), 0, -1) if row[index - 1].strip()), 0)


def _median(counts: Iterable[int]) -> int:
    ordered = sorted(filter(None, counts))
    return ordered[len(ordered) // 2] if ordered else 0
