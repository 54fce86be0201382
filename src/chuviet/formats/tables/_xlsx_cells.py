"""A worksheet's cells: where they are, what text they hold, and how text is written into them."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from chuviet.errors import ChuvietWarning
from chuviet.formats.tables._xml_pieces import Element, Piece, escaped

MAX_COLUMNS = 16384
MAX_CELL_LENGTH = 32767
_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,9})")
# What XML cannot hold is written like _x0001_.
_CODE = re.compile("_x([0-9A-Fa-f]{4})_")
_FORBIDDEN = "\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_NEEDS_CODE = re.compile(f"[{_FORBIDDEN}]|_(?=x[0-9A-Fa-f]{{4}}[_{_FORBIDDEN}])")


class Run(NamedTuple):
    """Part of a cell's text that has a font of its own."""

    text: str
    font: Element | None


Text: TypeAlias = str | list[Run]


class Area(NamedTuple):
    """Columns and rows count from 1, and the ends are inside."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, element: Element) -> "Area":
        corners = _REFERENCE.findall(element.attributes.get("ref", "")) or [("A", "0")]
        (left, top), (right, bottom) = corners[0], corners[-1]
        return cls(_column_number(left), int(top), _column_number(right), int(bottom))

    def reaching(self, right: int) -> str:
        return f"{reference(self.left, self.top)}:{reference(max(right, self.right), self.bottom)}"


class DamagedError(Exception):
    """Well-formed XML that no spreadsheet writes."""


def reference(column: int, row: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


@cache
def _column_number(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise DamagedError(f"{letters[:20]!r} is not a column")
    return sum(26**power * (ord(letter) - ord("A") + 1) for power, letter in enumerate(letters.upper()[::-1]))


def whole_number(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 20):
        raise DamagedError(f"{text[:20]!r} is not a whole number")
    return int(text)


def cells_of(row: Element) -> dict[int, Element]:
    """By column. A cell that does not say where it is follows the one before."""
    cells, column = {}, 0
    for cell in row.children:
        if cell.name == "c":
            place = cell.attributes.get("r")
            column = _column_number(place.rstrip("0123456789")) if place else column + 1
            cells[column] = cell
    return cells


def cell_text(cell: Element, shared: Sequence[Text]) -> Text | None:
    """None for a number, a date, a truth value or an error. A formula gives its last result."""
    kind = cell.attributes.get("t")
    if kind == "inlineStr" and (string := cell.child("is")):
        return string_text(string)
    if kind not in ("s", "str") or not (value := cell.child("v")) or not value.text:
        return None
    if kind == "str":
        return _decoded(value.text)
    index = whole_number(value.text)
    if index >= len(shared):
        raise DamagedError(f"there is no shared string {index}")
    return shared[index]


def string_text(string: Element) -> Text:
    runs = []
    for child in string.children:
        if text := child if child.name == "t" else child.name == "r" and child.child("t"):
            runs.append(Run(_decoded(text.text), child.child("rPr")))
    return runs if any(run.font for run in runs) else plain(runs)


def plain(text: Text | None) -> str:
    return text if isinstance(text, str) else "".join([run.text for run in text or ()])


def text_cell(piece: Piece, attributes: dict[str, str], text: str, model: Text) -> str:
    """A cell with the fonts of `model`. It is typed as a string, so it is never taken for a formula."""

    def content(part: str) -> str:
        return piece.tag("t", {"xml:space": "preserve"}, escaped(coded(part)))

    def font(element: Element | None) -> str:
        settings = (piece.tag(child.name, child.attributes) for child in element.children) if element else ()
        return piece.tag("rPr", {}, "".join(settings)) if element else ""

    if isinstance(model, str):
        string = content(text)
    else:
        string = "".join(piece.tag("r", {}, font(run.font) + content(run.text)) for run in _runs(text, model))
    return piece.tag("c", attributes | {"t": "inlineStr"}, piece.tag("is", {}, string))


def _runs(text: str, model: list[Run]) -> list[Run]:
    """Marks come and go, in any Unicode form, but the letters stay. So each keeps its font."""
    starts = _letter_starts(text)
    bounds = [0, *accumulate(len(_letter_starts(run.text)) for run in model)]
    if bounds[-1] != len(starts):
        if len(model) > 1:
            warnings.warn(
                "a cell with several fonts keeps only the first where its result has other letters",
                ChuvietWarning,
                stacklevel=1,
            )
        return [Run(text, model[0].font)]
    starts.append(len(text))
    cuts = [0, *(starts[bound] for bound in bounds[1:])]
    return [Run(text[start:end], run.font) for (start, end), run in zip(pairwise(cuts), model, strict=True)]


def _letter_starts(text: str) -> list[int]:
    return [index for index, character in enumerate(text) if not unicodedata.combining(character)]


def coded(text: str) -> str:
    return _NEEDS_CODE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _decoded(text: str) -> str:
    return _CODE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text
