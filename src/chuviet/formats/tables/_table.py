"""What the table formats share: finding the columns, and handing their cells out to be changed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from chuviet._native import strip
from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.formats._old_text import Conversion

_LISTED_NAMES, _LISTED_LENGTH = 100, 60
_TONE_AND_REST = re.compile(r"([\u0300\u0301\u0303\u0309\u0323])([\w\u0302\u0306\u031b]++)")


class Columns(NamedTuple):
    """The columns to change, and a new one for the results of each if they are not to replace it.

    With no `sources` the reader refuses, and lists the real ones.
    """

    sources: Sequence[str]
    into: Sequence[str] = ()
    context: Callable[[Sequence[str], Sequence[int]], Sequence[int]] = lambda header, chosen: ()
    """From the header and the places of the sources in it, other columns that are to be read only."""
    is_joined: Callable[[int], bool] = lambda source: False
    """Whether a source's results depend on the rest of their row."""
    converts: bool = False
    conversion: Conversion | None = None
    """With `converts`, what the job makes of a workbook's old fonts, as in `Task`."""
    headless: bool = False
    """Whether every row is data. The columns then have their `numbered_names`."""


class Batch(NamedTuple):
    """A piece of a file. `write` takes a result for each text, and gives the piece's new bytes.

    `texts` go row by row: the sources, and then the context, whose results are not used.
    """

    texts: list[str]
    write: Callable[[list[str]], bytes]
    places: Callable[[], Iterable[str]] = tuple
    """Of the rows, as "line 2" or "row 2"."""


class LineBatch(NamedTuple):
    """A quicker `Batch`, whose texts are lines of UTF-8.

    `write` takes lines of results and the offset of its first, and gives the new bytes and the next offset.
    """

    lines: bytes
    write: Callable[[bytes, int], tuple[bytes, int]]
    places: Callable[[], Iterable[str]]

    @property
    def texts(self) -> list[str]:
        return self.lines.decode().split("\n")[:-1]


def numbered(unit: str, numbers: Iterable[int]) -> Iterator[str]:
    return (f"{unit} {number}" for number in numbers)


def folded(name: str) -> str:
    """A name without its letter case, Unicode form, and unseen characters."""
    return normal_form("NFC", " ".join(re.sub("[\ufeff\u200b]", "", name).split()).casefold())


def fits(name: str, wanted: str) -> bool:
    """Whether two `folded` names differ only in where a tone is written, or in that one has no marks."""
    if name.isascii() or wanted.isascii():
        return bare(name) == bare(wanted)
    return _tones_last(name) == _tones_last(wanted)


def bare(name: str) -> bytes:
    return strip(name.encode(errors="replace"))


def _tones_last(name: str) -> str:
    return _TONE_AND_REST.sub(r"\2\1", normal_form("NFD", name))


def fitting(names: Sequence[str], wanted: str) -> list[int]:
    """The places of the names that are `wanted`, or else of those that fit it."""
    key, keys = folded(wanted), list(map(folded, names))
    same = [index for index, name in enumerate(keys) if key and name == key]
    return same or [index for index, name in enumerate(keys) if name and fits(name, key)]


def find_name(names: Sequence[str], wanted: str, place: str) -> int | None:
    """Where `wanted` is. Of several that fit it, it must be spelled like one."""
    found = fitting(names, wanted)
    exact = [index for index in found if names[index] == wanted]
    if len(found) > 1 and len(exact) != 1:
        which = ", ".join(f"{names[index]!r} (column {index + 1})" for index in found[:_LISTED_NAMES])
        raise InputError(
            f"{place}: {wanted!r} could be {which}; spell it as one of them is, or rename the others"
        )
    return next(iter(exact or found), None)


def find_columns(header: Sequence[str], columns: Columns, place: str) -> list[int]:
    """Where the sources are, and then their context."""
    found: list[int] = []
    for source in columns.sources or [""]:
        index = find_name(header, source, place)
        if index is None:
            raise missing_column(header, source, place)
        if index in found:
            raise InputError(f"{place}: --column names {header[index].strip()!r} twice; give it once")
        found.append(index)
    refuse_taken(header, columns.into, place)
    return [*found, *columns.context(header, found)]


def refuse_taken(header: Iterable[str], into: Sequence[str], place: str) -> None:
    taken = set(map(folded, header))
    for name in into:
        if folded(name) in taken:
            raise InputError(f"{place}: there is already a column {name!r}; --into names a new one")
        taken.add(folded(name))


def missing_column(header: Iterable[str], source: str, place: str) -> InputError:
    names = listed(header)
    real = f"the columns are {names}" if names else "the table is empty"
    if not source:
        return InputError(f"{place} is a table; name the column to read with --column; {real}")
    return InputError(f"{place}: no column is named {source!r}; {real}")


def listed(names: Iterable[str]) -> str:
    """For a message. repr keeps a file's control characters from the terminal."""
    shown = [repr(name.strip()[:_LISTED_LENGTH]) for name in names if name.strip()]
    more = len(shown) - _LISTED_NAMES
    return ", ".join(shown[:_LISTED_NAMES]) + (f" and {more:,} more" if more > 0 else "")
