"""A worksheet's cells: where they are, what text they hold, and how text is written into them."""

import re
import sys
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeAlias

from chuviet.formats.tables._formulas import column_number
from chuviet.formats.tables._xml_pieces import Element, Piece, escaped, written_attributes
from chuviet.formats.tables.workbook._fonts import moved_places

MAX_CELL_LENGTH = 32767
_REFERENCE = re.compile(r"\$?([A-Za-z]{1,3})\$?([0-9]{1,9})")
# What XML cannot hold is written like _x0001_.
_CODE = re.compile("_x([0-9A-Fa-f]{4})_")
_FORBIDDEN = "\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_NEEDS_CODE = re.compile(f"[{_FORBIDDEN}]|_(?=x[0-9A-Fa-f]{{4}}[_{_FORBIDDEN}])")


class Run(NamedTuple):
    """Part of a cell's text that has a font of its own."""

    text: str
    font: str | None
    """Its settings as XML, with a NUL for the prefix of each name."""


Text: TypeAlias = str | list[Run]


class Area(NamedTuple):
    """Columns and rows count from 1, and the ends are inside."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, element: Element) -> "Area":
        return cls.written(element.attributes.get("ref", ""))

    @classmethod
    def written(cls, cells: str) -> "Area":
        corners = _REFERENCE.findall(cells) or [("A", "0")]
        (left, top), (right, bottom) = corners[0], corners[-1]
        return cls(_column_number(left), int(top), _column_number(right), int(bottom))

    def reaching(self, right: int) -> str:
        return f"{reference(self.left, self.top)}:{reference(max(right, self.right), self.bottom)}"


class DamagedError(Exception):
    """Well-formed XML that no spreadsheet writes."""


def reference(column: int, row: int, anchor: str = "") -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{anchor}{letters}{anchor}{row}"


@cache
def _column_number(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise DamagedError(f"{letters[:20]!r} is not a column")
    return column_number(letters)


def whole_number(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 20):
        raise DamagedError(f"{text[:20]!r} is not a whole number")
    return int(text)


def row_number(row: Element, previous: int) -> int:
    return whole_number(row.attributes["r"]) if "r" in row.attributes else previous + 1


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


def shown_row(cells: dict[int, Element], shared: Sequence[Text]) -> list[str]:
    """Each cell's text or number, up to the last that has one."""
    shown = {}
    for column, cell in cells.items():
        if cell.children:
            text, value = cell_text(cell, shared), cell.child("v")
            shown[column] = value.text if text is None and value else plain(text)
    return [shown.get(column, "") for column in range(1, max(shown, default=0) + 1)]


def string_text(string: Element) -> Text:
    runs = []
    for child in string.children:
        if text := child if child.name == "t" else child.name == "r" and child.child("t"):
            runs.append(Run(_decoded(text.text), _font(child.child("rPr"))))
    return runs if any(run.font is not None for run in runs) else plain(runs)


def _font(element: Element | None) -> str | None:
    """One string for all runs with that font, where each run's elements would take a kilobyte."""
    if element is None:
        return None
    settings = (child for child in element.children if child.name and ":" not in child.name)
    return sys.intern(
        "".join([f"<\0{each.name}{written_attributes(each.attributes)}/>" for each in settings])
    )


def plain(text: Text | None) -> str:
    return text if isinstance(text, str) else "".join([run.text for run in text or ()])


def text_cell(piece: Piece, attributes: dict[str, str], text: str, model: Text) -> str:
    """A cell with the fonts of `model`. It is typed as a string, so it is never taken for a formula."""

    def content(part: str) -> str:
        return piece.tag("t", {"xml:space": "preserve"}, escaped(coded(part)))

    def font(settings: str | None) -> str:
        return "" if settings is None else piece.tag("rPr", {}, settings.replace("\0", piece.prefix))

    if isinstance(model, str):
        string = content(text)
    else:
        string = "".join(piece.tag("r", {}, font(run.font) + content(run.text)) for run in _runs(text, model))
    return piece.tag("c", attributes | {"t": "inlineStr"}, piece.tag("is", {}, string))


def _runs(text: str, model: list[Run]) -> list[Run]:
    starts = list(accumulate(len(run.text) for run in model[:-1]))
    cuts = [0, *moved_places(starts, plain(model), text), len(text)]
    runs = [Run(text[start:end], run.font) for (start, end), run in zip(pairwise(cuts), model, strict=True)]
    return [run for run in runs if run.text] or runs[:1]


def coded(text: str) -> str:
    return _NEEDS_CODE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _decoded(text: str) -> str:
    return _CODE.sub(lambda match: chr(int(match[1], 16)), text) if "_x" in text else text
