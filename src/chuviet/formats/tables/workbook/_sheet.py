"""Changing columns of an XLSX workbook, in the XML itself.

Libraries write a workbook anew from what they understand of it. openpyxl drops shapes, sparklines and the
results of formulas.
"""

import io
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from chuviet.errors import ChuvietWarning, InputError
from chuviet.formats._old_text import is_old_text, refuse_old_text
from chuviet.formats.tables._header import SecondHeaderWatch
from chuviet.formats.tables._table import Batch, Columns, numbered
from chuviet.formats.tables._xml_pieces import Element, Piece, Splice
from chuviet.formats.tables.workbook._cells import (
    MAX_CELL_LENGTH,
    Area,
    Text,
    cell_text,
    cells_of,
    plain,
    reference,
    row_number,
    shown_row,
    text_cell,
    whole_number,
)
from chuviet.formats.tables.workbook._dependents import SoughtTexts, dependents_of
from chuviet.formats.tables.workbook._header import SheetHeader, choose_header
from chuviet.formats.tables.workbook._new_column import NewColumns
from chuviet.formats.tables.workbook._old_fonts import OldFonts
from chuviet.formats.tables.workbook._package import Package, open_package

# The schema puts calcPr after these, and before all else.
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


@dataclass
class _Column:
    """One that is read."""

    number: int
    last_row: int | None
    """Where its table ends, if the workbook says so."""
    target: int | None
    """The column that takes its results. Context has none."""
    sought: SoughtTexts | None = None
    computed_until: int = 0


class _Cell(NamedTuple):
    """Where a result goes. It holds no elements, which take twenty times the room of their XML."""

    column: _Column
    row: int
    text: Text
    attributes: dict[str, str]
    start: int
    end: int
    row_change: Splice | None = None


def rewritten_workbook(
    source: Path, columns: Columns, sheet: str | None, edit: Callable[[Iterable[Batch]], Iterable[bytes]]
) -> Iterator[bytes]:
    """An empty piece once it is open, and then the new bytes. `edit` gives the sheet's, from its batches."""
    with open_package(source) as package, TemporaryFile() as rewritten:
        yield b""
        shared = package.shared_strings()
        header = choose_header(package, shared, columns, sheet)
        editor = _SheetEditor(package, shared, header, columns)
        rewritten.writelines(edit(editor.batches()))
        changed = {part: io.BytesIO(data) for part, data in editor.other_parts()}
        yield from package.copied({**changed, header.sheet.part: rewritten})


class _SheetEditor:
    def __init__(
        self, package: Package, shared: Sequence[Text], header: SheetHeader, columns: Columns
    ) -> None:
        self._package, self._shared, self._header = package, shared, header
        self._place, self._tables = package.place(header.sheet), package.tables(header.sheet)
        sources, context = header.columns[: len(columns.sources)], header.columns[len(columns.sources) :]
        remedy = "move it to another sheet, or format the first as a table"
        self._watch = SecondHeaderWatch(header.names, [source - 1 for source in sources], remedy)
        self._new = (
            NewColumns(package, header.sheet, header.row, sources, columns.into) if columns.into else None
        )
        targets = zip(sources, self._new.numbers if self._new else sources, strict=True)
        self._sources = [_Column(source, self._defined_end(source), target) for source, target in targets]
        self._columns = self._sources + [_Column(number, None, None) for number in context]
        if not self._new:
            dependents = list(dependents_of(package))
            for column in self._sources:
                rows = range(header.row, column.last_row + 1 if column.last_row else sys.maxsize)
                column.sought = SoughtTexts(package, shared, dependents, header.sheet, column.number, rows)
        self._calculation = next(package.elements(package.workbook, "calcPr"), None)
        self._old_fonts = OldFonts(package)
        self._converts, self._conversion = columns.converts, columns.conversion
        self._headless, self._header_style = columns.headless, ""
        self._formulas = 0
        self._changed = False

    def batches(self) -> Iterator[Batch]:
        new, header = self._new, self._header
        unbounded = any(not column.last_row for column in self._sources)
        number = 0
        for piece in self._package.pieces(header.sheet.part, ["row", *(new.SHEET_ELEMENTS if new else ())]):
            found: list[_Cell | None] = []
            texts: list[str] = []
            numbers: list[int] = []
            splices: list[Splice] = []
            for element in piece.elements:
                if new and element.name != "row":
                    splices += new.in_sheet(piece, element)
                    continue
                previous, number, cells = number, row_number(element, number), cells_of(element)
                self._see_arrays(cells)
                if number == header.row and not self._headless:
                    splices += self._in_header(piece, element, cells)
                if number <= header.row:
                    continue
                row = [self._text(column, number, cells) for column in self._columns]
                plains = list(map(plain, row))
                if unbounded:
                    self._look_for_header(number, cells, plains, after_gap=number > previous + 1)
                if any(row[: len(self._sources)]):
                    numbers.append(number)
                    texts += plains
                    found += [
                        self._target(piece, element, number, cells, column, text)
                        if text and column.target
                        else None
                        for column, text in zip(self._columns, row, strict=True)
                    ]
            write = partial(self._write, piece._replace(elements=[]), found, splices)
            yield Batch(texts, write, partial(numbered, "row", numbers))
        if formulas := self._formulas:
            message = f"{self._place}: formulas stay as they are ({formulas:,}); --into reads their results"
            warnings.warn(message, ChuvietWarning, stacklevel=1)

    def other_parts(self) -> Iterator[tuple[str, bytes]]:
        """What has to follow the sheet, once its batches are written."""
        for part, table in self._tables.items():
            if self._new and self._new.adjoins(Area.of(table)):
                yield part, self._rewritten(part, ["table"], self._new.in_table)
        if (fonts := self._old_fonts).is_used:
            yield fonts.part, self._rewritten(fonts.part, ["fonts", "cellXfs"], fonts.in_styles)
        if self._new or self._changed:
            yield (
                self._package.workbook,
                self._rewritten(self._package.workbook, ["workbook"], self._in_workbook),
            )

    def _defined_end(self, column: int) -> int | None:
        """The last row above the totals, if the header is that of a range formatted as a table."""
        row, tables = (
            self._header.row,
            [(Area.of(table), table.attributes) for table in self._tables.values()],
        )
        for area, facts in sorted(tables, key=lambda table: table[0].top):
            if area.left <= column <= area.right and area.bottom >= row:
                if area.top > row + (facts.get("headerRowCount") == "0"):
                    raise self._watch.refusal(f"{self._place}, row {area.top}")
                return area.bottom - whole_number(facts.get("totalsRowCount", "0"))
        return None

    def _in_header(self, piece: Piece, row: Element, cells: dict[int, Element]) -> Iterator[Splice]:
        # In a header of two rows, a source may have no cell in this one.
        for column in reversed(self._sources):
            if cell := cells.get(column.number):
                self._header_style = cell.attributes.get("s", "0")
        for column, name in zip(self._sources, self._new.names if self._new else (), strict=False):
            yield from self._written(
                piece, self._target(piece, row, self._header.row, cells, column, ""), name
            )

    def _text(self, column: _Column, number: int, cells: dict[int, Element]) -> Text | None:
        """None unless the cell has text to be read."""
        if not (cell := cells.get(column.number)) or number > (column.last_row or number):
            return None
        if column.target and (number <= column.computed_until or cell.child("f")):
            if not self._new:
                self._formulas += 1
                return None
            self._require_result(cell, reference(column.number, number))
        return cell_text(cell, self._shared)

    def _look_for_header(
        self, number: int, cells: dict[int, Element], texts: list[str], *, after_gap: bool
    ) -> None:
        watch = self._watch
        if after_gap:
            watch.see([], "")
        if watch.alert or not "".join(texts).strip() or not watch.spellings.isdisjoint(texts):
            styles = {cell.attributes.get("s", "0") for cell in cells.values() if cell.children}
            like_header = styles == {self._header_style} != {"0"}
            watch.see(shown_row(cells, self._shared), f"{self._place}, row {number}", stands_out=like_header)

    def _require_result(self, cell: Element, place: str) -> None:
        value = cell.child("v")
        if value and (value.text or cell.attributes.get("t") == "str"):
            # A program that cannot calculate saves a 0, and asks for a calculation on opening.
            asked = self._calculation and self._calculation.attributes.get("fullCalcOnLoad") in ("1", "true")
            if not (asked and value.text == "0" and cell.attributes.get("t", "n") == "n"):
                return
        if not cell.child("is"):
            raise InputError(
                f"{self._place}, {place}: the formula has no saved result; "
                "open the workbook in a spreadsheet and save it, so that it is calculated"
            )

    def _target(
        self, piece: Piece, row: Element, number: int, cells: dict[int, Element], column: _Column, text: Text
    ) -> _Cell:
        assert column.target
        if old := cells.get(column.target):
            return _Cell(column, number, text, old.attributes, old.start, piece.end(old))
        assert self._new
        model = cells.get(column.number)
        attributes = {
            "r": reference(column.target, number),
            "s": model.attributes.get("s", "0") if model else self._header_style,
        }
        end = piece.end(cells[max(other for other in cells if other < column.target)])
        last = max(self._new.numbers[-1], *cells)
        spans = piece.set_attributes(row, spans=f"1:{last}") if "spans" in row.attributes else None
        return _Cell(column, number, text, attributes, end, end, spans)

    def _write(
        self, piece: Piece, cells: list[_Cell | None], splices: list[Splice], results: list[str]
    ) -> bytes:
        for cell, result in zip(cells, results, strict=True):
            if cell and (self._old_fonts.in_any_style or not isinstance(cell.text, str)):
                result = self._heeding_fonts(cell, result)
            if cell and (result if self._new else result != plain(cell.text)):
                if cell.column.sought and (seeker := cell.column.sought.broken_by(plain(cell.text), result)):
                    raise InputError(
                        f"{self._place}, {reference(cell.column.number, cell.row)}: {seeker} matches this "
                        "cell's text, and would not once it changed; put the results in a new column "
                        "with --into"
                    )
                splices += self._written(piece, cell, result)
                self._changed = True
        return piece.spliced(_merged(splices) if self._new else splices)

    def _heeding_fonts(self, cell: _Cell, result: str) -> str:
        """Text in an old font must be converted before all else, and text in any other must not be."""
        text, fonts = plain(cell.text), self._old_fonts.of_cell(cell.attributes, cell.text)
        if fonts and not self._converts:
            refuse_old_text(text, f"{self._place}, {reference(cell.column.number, cell.row)}")
        if not (self._conversion and self._old_fonts.in_any_style):
            return result
        if any(font.startswith(self._conversion.family) for font in fonts) if fonts else is_old_text(text):
            return result
        return self._conversion.rest(text)

    def _written(self, piece: Piece, cell: _Cell, text: str) -> Iterator[Splice]:
        if len(text.encode("utf-16-le", "surrogatepass")) > 2 * MAX_CELL_LENGTH:
            place = f"{self._place}, {reference(cell.column.number, cell.row)}"
            raise InputError(f"{place}: the result is longer than a cell's 32,767 characters")
        attributes, model = cell.attributes, cell.text
        if not text.isascii():
            attributes, model = self._old_fonts.replaced(attributes, model)
        yield Splice(cell.start, cell.end, text_cell(piece, attributes, text, model))
        if cell.row_change:
            yield cell.row_change

    def _see_arrays(self, cells: dict[int, Element]) -> None:
        """A formula in this row may fill our columns further down. Those cells show no formula."""
        areas = [
            Area.of(formula)
            for cell in cells.values()
            if cell.children and (formula := cell.children[0]).name == "f"
            if formula.attributes.get("t") in ("array", "dataTable")
        ]
        for area in areas:
            for column in self._sources:
                if area.left <= column.number <= area.right:
                    column.computed_until = max(column.computed_until, area.bottom)

    def _in_workbook(self, piece: Piece, workbook: Element) -> Iterator[Splice]:
        # Formulas may read the changed cells, and Excel trusts the results that it saved.
        if settings := workbook.child("calcPr"):
            yield piece.set_attributes(settings, fullCalcOnLoad="1")
        elif before := [child for child in workbook.children if child.name in _BEFORE_CALCULATION]:
            yield piece.insert_after(before[-1], piece.tag("calcPr", {"fullCalcOnLoad": "1"}))
        if self._new:
            for name in workbook.descendants("definedName"):
                yield from self._new.in_defined_name(piece, name)

    def _rewritten(
        self, part: str, names: list[str], change: Callable[[Piece, Element], Iterable[Splice]]
    ) -> bytes:
        return b"".join(
            piece.spliced(splice for element in piece.elements for splice in change(piece, element))
            for piece in self._package.pieces(part, names)
        )


def _merged(splices: list[Splice]) -> Iterator[Splice]:
    """A row's new cells go in at one place, and keep their order. Each brings the same change to the row."""
    merged: dict[tuple[int, int], str] = {}
    for start, end, xml in splices:
        merged[start, end] = merged.get((start, end), "") + xml if start == end else xml
    return (Splice(*span, xml) for span, xml in merged.items())
