"""A user's phrase list: one correctly spelled phrase a line."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from chuviet._files import AnyPath, read_lines
from chuviet.errors import InputError
from chuviet.text import tokens

MAX_TOKENS = 64  # as in native/restore/sources/phrases.cpp
# In prose, a space follows a comma or semicolon, unless it is inside a number.
_NEXT_COLUMN = re.compile(r"\t|(?<!\d)[,;](?! )|[,;](?![ \d])")


def read_phrases(source: AnyPath | Iterable[str]) -> list[str]:
    """The phrases of a file or an iterable, checked."""
    if not isinstance(source, str | os.PathLike):
        return [_checked(phrase, f"phrase {number}") for number, phrase in enumerate(source, 1)]
    if isinstance(source, str) and not os.path.exists(source):  # noqa: PTH110 (Path raises on long text)
        raise InputError(f"there is no file {source!r}; give phrases as a file's path, or in a list")
    places = (
        (line, f"{source}, line {number}") for number, line in enumerate(read_lines(Path(source), None), 1)
    )
    return [_checked(_only_cell(line, place), place) for line, place in places]


def _only_cell(line: str, place: str) -> str:
    """A spreadsheet adds separators for empty columns, and quotes."""
    cell = line.strip(" \t,;")
    if len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', ""):
        return cell[1:-1].replace('""', '"')
    if _NEXT_COLUMN.search(cell):
        raise InputError(f"{place}: this looks like several columns; give one phrase a line")
    return cell


def _checked(phrase: str, place: str) -> str:
    if len(phrase) > MAX_TOKENS and len(tokens(phrase)) > MAX_TOKENS:
        raise InputError(f"{place}: a phrase may have at most {MAX_TOKENS} words and signs")
    return phrase
