"""A user's word list: short forms with their meanings, and words that must never be touched."""

import csv
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TypeAlias

from chuviet._files import AnyPath, read_lines
from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.text import tokens

Words: TypeAlias = AnyPath | Mapping[str, str | None] | Iterable[str | tuple[str, str]]
"""A file, its lines, what `read_words` gave, or a mapping from each form to its meaning or None."""

MAX_CHARACTERS, MAX_TOKENS = 1000, 64
_SEPARATOR = re.compile(r"\t|=>?|->|→")
# As a spreadsheet saves two columns. In prose, a space follows these signs, unless they are inside a number.
_CSV_SEPARATOR = re.compile(r'^(?:"[^"]*"|[^",;]*)((?<!\d)[,;](?! )|[,;](?![ \d]))')
_FORMAT = "write `form = meaning`, or a word alone to keep it"


def read_words(source: Words) -> list[tuple[str, str]]:
    """Each form and its meaning, which is empty for a word that is to be kept."""
    if isinstance(source, Mapping):
        return [
            _checked([form] if meaning is None else [form, meaning], f"the word {form!r}")
            for form, meaning in source.items()
        ]
    if not isinstance(source, str | os.PathLike):
        return list(_entries(source, "word"))
    if isinstance(source, str) and not os.path.exists(source):  # noqa: PTH110 (Path raises on long text)
        raise InputError(f"there is no file {source!r}; give words as a file's path, a list or a dict")
    return list(_entries(read_lines(Path(source), None), f"{source}, line"))


def _entries(lines: Iterable[str | tuple[str, str]], place: str) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(lines, 1):
        if isinstance(line, tuple):
            yield _checked(list(line) if line[-1] else [line[0]], f"{place} {number}")
            continue
        if not isinstance(line, str):
            raise TypeError(f"{place} {number}: expected str, not {type(line).__name__}")
        line = line.rstrip(" \t,;\r\n")  # a spreadsheet adds separators for empty columns
        if len(line) > MAX_CHARACTERS:
            raise InputError(f"{place} {number}: a line may have at most {MAX_CHARACTERS:,} characters")
        if line and not re.match(r"\s*#(?!\w)", line):
            yield _checked(_cells(line), f"{place} {number}")


def _cells(line: str) -> list[str]:
    if not _SEPARATOR.search(line) and (found := _CSV_SEPARATOR.match(line)):
        return next(csv.reader([" ".join(line.splitlines())], delimiter=found[1]))
    return [re.sub(r'^\s*"(.*)"\s*$', r"\1", cell) for cell in _SEPARATOR.split(line)]


def _checked(cells: list[str], place: str) -> tuple[str, str]:
    if not all(isinstance(cell, str) for cell in cells):
        raise TypeError(f"{place}: a form must be a str, and its meaning a str or None")
    cells = [normal_form("NFC", " ".join(cell.split())) for cell in cells]
    if len(cells) > 2:
        raise InputError(
            f"{place}: this has {len(cells)} parts; {_FORMAT}. Give each meaning a line of its own"
        )
    if not all(cells):
        raise InputError(f"{place}: the {'meaning' if cells[0] else 'form'} is missing; {_FORMAT}")
    if any(len(tokens(cell)) > MAX_TOKENS for cell in cells):
        raise InputError(f"{place}: a form or a meaning may have at most {MAX_TOKENS} words and signs")
    if re.search("[\ud800-\udfff]", "".join(cells)):
        raise InputError(f"{place}: this is not valid Unicode")
    return cells[0], cells[-1] if cells[0] != cells[-1] else ""
