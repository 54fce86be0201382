"""Changing one column of an XLSX workbook, in the XML itself.

Libraries write a workbook anew from what they understand of it. openpyxl drops shapes, sparklines and the
results of formulas.
"""

import io
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from chuviet.errors import ChuvietWarning, InputError
from chuviet.formats.tables._header import SecondHeaderWatch
from chuviet.formats.tables._table import Batch, Columns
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
from chuviet.formats.tables.workbook._dependents import SoughtTexts
from chuviet.formats.tables.workbook._header import SheetHeader, choose_header
from chuviet.formats.tables.workbook._new_column import NewColumn
from chuviet.formats.tables.workbook._package import Package, open_package

# The schema puts calcPr after these, and before all else.
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


class _Cell(NamedTuple):
    """Where a result goes. It holds no elements, which take twenty times the room of their XML."""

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
        editor = _SheetEditor(package, shared, header, columns.into)
        rewritten.writelines(edit(editor.batches()))
        changed = {part: io.BytesIO(data) for part, data in editor.other_parts()}
        yield from package.copied({**changed, header.sheet.part: rewritten})


class _SheetEditor:
    def __init__(
        self, package: Package, shared: Sequence[Text], header: SheetHeader, into: str | None
    ) -> None:
        self._package, self._shared, self._header = package, shared, header
        self._place, self._source = package.place(header.sheet), header.column
        self._tables = package.tables(header.sheet)
        self._watch = SecondHeaderWatch(
            header.names, header.column - 1, "move it to another sheet, or format the first as a table"
        )
        self._last_row = self._defined_end()
        self._new = (
            None if into is None else NewColumn(package, header.sheet, header.row, header.column, into)
        )
        rows = range(header.row, self._last_row + 1 if self._last_row else sys.maxsize)
        self._sought = None if self._new else SoughtTexts(package, shared, header.sheet, header.column, rows)
        self._calculation = next(package.elements(package.workbook, "calcPr"), None)
        self._header_style = ""
        self._changed = False

    def batches(self) -> Iterator[Batch]:
        new, header = self._new, self._header
        number = computed_until = formulas = 0
        for piece in self._package.pieces(header.sheet.part, ["row", *(new.SHEET_ELEMENTS if new else ())]):
            found: list[_Cell] = []
            splices: list[Splice] = []
            for element in piece.elements:
                if new and element.name != "row":
                    splices += new.in_sheet(piece, element)
                    continue
                previous, number, cells = number, row_number(element, number), cells_of(element)
                computed_until = max(computed_until, self._array_end(cells))
                if not header.row <= number <= (self._last_row or number):
                    continue
                cell = cells.get(self._source)
                text = cell_text(cell, self._shared) if cell else None
                if cell and number == header.row:
                    self._header_style = cell.attributes.get("s", "0")
                    if new:
                        splices += self._written(
                            piece, self._target(piece, element, number, cells, ""), new.name
                        )
                    continue
                if not self._last_row:
                    self._look_for_header(number, cells, plain(text), after_gap=number > previous + 1)
                if cell and (number <= computed_until or cell.child("f")):
                    if not new:
                        formulas += 1
                        continue
                    self._require_result(cell, number)
                if text:
                    found.append(self._target(piece, element, number, cells, text))
            write = partial(self._write, piece._replace(elements=[]), found, splices)
            yield Batch([plain(cell.text) for cell in found], write)
        if formulas:
            message = f"{self._place}: formulas stay as they are ({formulas:,}); --into reads their results"
            warnings.warn(message, ChuvietWarning, stacklevel=1)

    def other_parts(self) -> Iterator[tuple[str, bytes]]:
        """What has to follow the sheet, once its batches are written."""
        for part, table in self._tables.items():
            if self._new and self._new.adjoins(Area.of(table)):
                yield part, self._rewritten(part, "table", self._new.in_table)
        if self._new or self._changed:
            yield (
                self._package.workbook,
                self._rewritten(self._package.workbook, "workbook", self._in_workbook),
            )

    def _defined_end(self) -> int | None:
        """The last row above the totals, if the header is that of a range formatted as a table."""
        row, tables = (
            self._header.row,
            [(Area.of(table), table.attributes) for table in self._tables.values()],
        )
        for area, facts in sorted(tables, key=lambda table: table[0].top):
            if area.left <= self._source <= area.right and area.bottom >= row:
                if area.top > row + (facts.get("headerRowCount") == "0"):
                    raise self._watch.refusal(f"{self._place}, row {area.top}")
                return area.bottom - whole_number(facts.get("totalsRowCount", "0"))
        return None

    def _look_for_header(self, number: int, cells: dict[int, Element], text: str, *, after_gap: bool) -> None:
        watch = self._watch
        if after_gap:
            watch.see([], "")
        if watch.alert or not text.strip() or text in watch.spellings:
            styles = {cell.attributes.get("s", "0") for cell in cells.values() if cell.children}
            like_header = styles == {self._header_style} != {"0"}
            watch.see(shown_row(cells, self._shared), f"{self._place}, row {number}", stands_out=like_header)

    def _require_result(self, cell: Element, number: int) -> None:
        value = cell.child("v")
        if value and (value.text or cell.attributes.get("t") == "str"):
            # A program that cannot calculate saves a 0, and asks for a calculation on opening.
            asked = self._calculation and self._calculation.attributes.get("fullCalcOnLoad") in ("1", "true")
            if not (asked and value.text == "0" and cell.attributes.get("t", "n") == "n"):
                return
        if not cell.child("is"):
            raise InputError(
                f"{self._place}, {reference(self._source, number)}: the formula has no saved result; "
                "open the workbook in a spreadsheet and save it, so that it is calculated"
            )

    def _target(
        self, piece: Piece, row: Element, number: int, cells: dict[int, Element], text: Text
    ) -> _Cell:
        column = self._new.number if self._new else self._source
        if old := cells.get(column):
            return _Cell(number, text, old.attributes, old.start, piece.end(old))
        attributes = {"r": reference(column, number), "s": cells[self._source].attributes.get("s", "0")}
        end = piece.end(cells[max(other for other in cells if other < column)])
        spans = (
            piece.set_attributes(row, spans=f"1:{max(column, *cells)}") if "spans" in row.attributes else None
        )
        return _Cell(number, text, attributes, end, end, spans)

    def _write(self, piece: Piece, cells: list[_Cell], splices: list[Splice], results: list[str]) -> bytes:
        for cell, result in zip(cells, results, strict=True):
            old = plain(cell.text)
            if result if self._new else result != old:
                if self._sought and (seeker := self._sought.broken_by(old, result)):
                    raise InputError(
                        f"{self._place}, {reference(self._source, cell.row)}: {seeker} matches this cell's "
                        "text, and would not once it changed; put the results in a new column with --into"
                    )
                splices += self._written(piece, cell, result)
                self._changed = True
        return piece.spliced(splices)

    def _written(self, piece: Piece, cell: _Cell, text: str) -> Iterator[Splice]:
        if len(text.encode("utf-16-le", "surrogatepass")) > 2 * MAX_CELL_LENGTH:
            place = f"{self._place}, {reference(self._source, cell.row)}"
            raise InputError(f"{place}: the result is longer than a cell's 32,767 characters")
        yield Splice(cell.start, cell.end, text_cell(piece, cell.attributes, text, cell.text))
        if cell.row_change:
            yield cell.row_change

    def _array_end(self, cells: dict[int, Element]) -> int:
        """The last row that a formula in this row fills our column down to. Those cells show no formula."""
        areas = [
            Area.of(formula)
            for cell in cells.values()
            if cell.children and (formula := cell.children[0]).name == "f"
            if formula.attributes.get("t") in ("array", "dataTable")
        ]
        return max([area.bottom for area in areas if area.left <= self._source <= area.right], default=0)

    def _in_workbook(self, piece: Piece, workbook: Element) -> Iterator[Splice]:
        # Formulas may read the changed cells, and Excel trusts the results that it saved.
        if settings := workbook.child("calcPr"):
            yield piece.set_attributes(settings, fullCalcOnLoad="1")
        elif before := [child for child in workbook.children if child.name in _BEFORE_CALCULATION]:
            yield piece.insert_after(before[-1], piece.tag("calcPr", {"fullCalcOnLoad": "1"}))
        if self._new:
            for name in workbook.descendants("definedName"):
                yield from self._new.in_defined_name(piece, name)

    def _rewritten(self, part: str, name: str, change: Callable[[Piece, Element], Iterable[Splice]]) -> bytes:
        return b"".join(
            piece.spliced(splice for element in piece.elements for splice in change(piece, element))
            for piece in self._package.pieces(part, [name])
        )
