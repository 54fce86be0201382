"""Changing one column of an XLSX workbook, in the XML itself.

Libraries write a workbook anew from what they understand of it. openpyxl drops shapes, sparklines and the
results of formulas.
"""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from chuviet.errors import ChuvietWarning, InputError
from chuviet.formats.tables._table import (
    HEADER_ROWS,
    Batch,
    Columns,
    find_column,
    find_header,
    folded,
    likely_header,
    listed,
    missing_column,
)
from chuviet.formats.tables._xlsx_cells import (
    MAX_CELL_LENGTH,
    MAX_COLUMNS,
    Area,
    Text,
    cell_text,
    cells_of,
    coded,
    plain,
    reference,
    text_cell,
    whole_number,
)
from chuviet.formats.tables._xlsx_package import Package, Sheet, open_package
from chuviet.formats.tables._xml_pieces import Element, Piece, Splice


class _Header(NamedTuple):
    sheet: Sheet
    row: int
    names: list[str]


class _Cell(NamedTuple):
    row: Element
    number: int
    cells: dict[int, Element]
    text: Text


def rewritten_workbook(
    source: Path,
    columns: Columns,
    sheet: str | None,
    edit: Callable[[Iterable[Batch]], Iterable[bytes]],
) -> Iterator[bytes]:
    """`edit` turns the sheet's batches into its new bytes."""
    with open_package(source) as package, TemporaryFile() as rewritten:
        yield b""
        shared = package.shared_strings()
        header = _choose_header(package, shared, columns, sheet)
        editor = _SheetEditor(package, shared, header, columns)
        rewritten.writelines(edit(editor.batches()))
        changed = {part: io.BytesIO(data) for part, data in editor.other_parts()}
        yield from package.copied({**changed, header.sheet.part: rewritten})


def _choose_header(package: Package, shared: Sequence[Text], columns: Columns, name: str | None) -> _Header:
    sheets = sorted(package.sheets(), key=lambda sheet: sheet.hidden)
    chosen = [sheet for sheet in sheets if name is None or folded(sheet.name) == folded(name)]
    if not chosen:
        names = listed(sheet.name for sheet in sheets) or "only charts"
        raise InputError(f"{package.name}: no sheet is named {name or ''!r}; the sheets are {names}")
    found: list[_Header] = []
    seen: list[str] = []
    for sheet in [sheet for sheet in chosen if sheet.name == name] or chosen:
        rows = dict(islice(_filled_rows(package, sheet, shared), HEADER_ROWS))
        table = list(rows.values())
        if (index := find_header(table, columns.source)) is not None:
            found.append(_Header(sheet, list(rows)[index], table[index]))
        seen += likely_header(table)
    if not found:
        place = package.name if len(chosen) > 1 else _place(package, chosen[0])
        raise missing_column(dict.fromkeys(seen), columns, place)
    if others := listed(header.sheet.name for header in found[1:] if not header.sheet.hidden):
        message = f"{_place(package, found[0].sheet)} is the one changed; --sheet can choose {others}"
        warnings.warn(message, ChuvietWarning, stacklevel=1)
    return found[0]


def _filled_rows(package: Package, sheet: Sheet, shared: Sequence[Text]) -> Iterator[tuple[int, list[str]]]:
    number = 0
    for row in package.elements(sheet.part, "row"):
        number = _row_number(row, number)
        values = {column: _shown(cell, shared) for column, cell in cells_of(row).items() if cell.children}
        if any(map(str.strip, values.values())):
            yield number, [values.get(column, "") for column in range(1, max(values) + 1)]


def _shown(cell: Element, shared: Sequence[Text]) -> str:
    text, value = cell_text(cell, shared), cell.child("v")
    return value.text if text is None and value else plain(text)


def _row_number(row: Element, previous: int) -> int:
    return whole_number(row.attributes["r"]) if "r" in row.attributes else previous + 1


def _place(package: Package, sheet: Sheet) -> str:
    return f"{package.name}, sheet {sheet.name!r}"


class _SheetEditor:
    def __init__(self, package: Package, shared: Sequence[Text], header: _Header, columns: Columns) -> None:
        self._package, self._shared, self._header, self._into = package, shared, header, columns.into
        self._place = _place(package, header.sheet)
        self._source = 1 + find_column(header.names, columns, f"{self._place}, row {header.row}")
        self._tables = {
            part: Area.of(table)
            for part in package.related(header.sheet.part, "table").values()
            for table in package.elements(part, "table")
        }
        self._target = self._source if self._into is None else self._free_column()
        self._changed = False

    def batches(self) -> Iterator[Batch]:
        in_place = self._into is None
        wanted = ["row"] if in_place else ["row", "dimension", "cols", "autoFilter"]
        # Excel refuses a file in which a table's header differs from the names in the table's own part.
        headers = self._table_headers() if in_place else set()
        number = computed_until = formulas = 0
        for piece in self._package.pieces(self._header.sheet.part, wanted):
            found: list[_Cell] = []
            splices: list[Splice] = []
            for element in piece.elements:
                if element.name != "row":
                    splices += self._widened(piece, element)
                    continue
                number = _row_number(element, number)
                cells = cells_of(element)
                computed_until = max(computed_until, self._array_end(cells))
                if number < self._header.row or number in headers or self._source not in cells:
                    continue
                text = cell_text(cells[self._source], self._shared)
                if number == self._header.row:
                    if self._into is not None:
                        splices += self._written(piece, _Cell(element, number, cells, ""), self._into)
                elif in_place and (number <= computed_until or cells[self._source].child("f")):
                    formulas += 1
                elif text:
                    found.append(_Cell(element, number, cells, text))
            yield Batch([plain(cell.text) for cell in found], partial(self._write, piece, found, splices))
        if formulas:
            message = f"{self._place}: formulas stay as they are ({formulas:,}); --into reads their results"
            warnings.warn(message, ChuvietWarning, stacklevel=1)

    def other_parts(self) -> Iterator[tuple[str, bytes]]:
        """What has to follow the sheet, once its batches are written."""
        package = self._package
        if self._into is not None:
            for part, area in self._tables.items():
                if self._adjoins(area):
                    yield part, self._rewritten(part, "table", self._extended_table)
        elif self._changed:
            # Formulas may read the changed cells, and Excel trusts the results that it saved.
            yield package.workbook, self._rewritten(package.workbook, "calcPr", _recalculated)

    def _write(self, piece: Piece, cells: list[_Cell], splices: list[Splice], results: list[str]) -> bytes:
        for cell, result in zip(cells, results, strict=True):
            if result != plain(cell.text) if self._into is None else result:
                splices += self._written(piece, cell, result)
                self._changed = True
        return piece.spliced(splices)

    def _written(self, piece: Piece, cell: _Cell, text: str) -> Iterator[Splice]:
        place = reference(self._target, cell.number)
        if len(text.encode("utf-16-le", "surrogatepass")) > 2 * MAX_CELL_LENGTH:
            raise InputError(f"{self._place}, {place}: the result is longer than a cell's 32,767 characters")
        if old := cell.cells.get(self._target):
            yield piece.replace(old, text_cell(piece, old.attributes, text, cell.text))
            return
        attributes = {"r": place, "s": cell.cells[self._source].attributes.get("s", "0")}
        before = cell.cells[max(column for column in cell.cells if column < self._target)]
        yield piece.insert_after(before, text_cell(piece, attributes, text, cell.text))
        if "spans" in cell.row.attributes:
            yield piece.set_attributes(cell.row, spans=f"1:{max(self._target, *cell.cells)}")

    def _array_end(self, cells: dict[int, Element]) -> int:
        """The last row that a formula in this row fills our column down to. Those cells show no formula."""
        areas = [
            Area.of(formula)
            for cell in cells.values()
            if len(cell.children) > 1 and (formula := cell.child("f"))
            if formula.attributes.get("t") in ("array", "dataTable")
        ]
        return max([area.bottom for area in areas if area.left <= self._source <= area.right], default=0)

    def _table_headers(self) -> set[int]:
        return {
            area.top
            for part, area in self._tables.items()
            if area.left <= self._source <= area.right
            if next(self._package.elements(part, "table")).attributes.get("headerRowCount") != "0"
        }

    def _free_column(self) -> int:
        """The first that is to the right of everything, from the header down."""
        areas, last, number = list(self._tables.values()), 0, 0
        for piece in self._package.pieces(self._header.sheet.part, ["row", "mergeCell"]):
            for element in piece.elements:
                if element.name == "mergeCell":
                    areas.append(Area.of(element))
                elif (number := _row_number(element, number)) >= self._header.row:
                    last = max(
                        [last, *(column for column, cell in cells_of(element).items() if cell.children)]
                    )
        last = max([last, *(area.right for area in areas if area.bottom >= self._header.row)])
        if last >= MAX_COLUMNS:
            raise InputError(f"{self._place}: its last column is in use, so --into has no room")
        return last + 1

    def _adjoins(self, area: Area) -> bool:
        """Sorting such an area would part its rows from the new cells, unless it takes them in."""
        return area.top == self._header.row and area.left <= self._source and area.right + 1 == self._target

    def _widened(self, piece: Piece, element: Element) -> Iterator[Splice]:
        if element.name == "cols":
            yield from self._width(piece, element.children)
        elif element.name == "dimension" or self._adjoins(Area.of(element)):
            yield piece.set_attributes(element, ref=Area.of(element).reaching(self._target))

    def _width(self, piece: Piece, columns: list[Element]) -> Iterator[Splice]:
        """The new column is as wide as its source, unless it has settings of its own."""

        def within(column: Element, number: int) -> bool:
            first, last = (whole_number(column.attributes.get(key, "0")) for key in ("min", "max"))
            return first <= number <= last

        source = next((column for column in columns if within(column, self._source)), None)
        if source and "width" in source.attributes and not any(within(c, self._target) for c in columns):
            before = [c for c in columns if whole_number(c.attributes.get("min", "0")) < self._target][-1]
            place, width = str(self._target), source.attributes["width"]
            settings = {"min": place, "max": place, "width": width, "customWidth": "1"}
            yield piece.insert_after(before, piece.tag("col", settings))

    def _extended_table(self, piece: Piece, table: Element) -> Iterator[Splice]:
        columns = table.child("tableColumns")
        # The columns of a table that a query fills are the query's.
        if (
            not (columns and columns.children)
            or table.attributes.get("tableType", "worksheet") != "worksheet"
        ):
            return
        for element in filter(None, (table, table.child("autoFilter"))):
            yield piece.set_attributes(element, ref=Area.of(element).reaching(self._target))
        number = 1 + max(whole_number(column.attributes.get("id", "0")) for column in columns.children)
        name = coded(self._into or "").replace("\n", "_x000a_")
        yield piece.set_attributes(columns, count=str(len(columns.children) + 1))
        yield piece.insert_after(
            columns.children[-1], piece.tag("tableColumn", {"id": str(number), "name": name})
        )

    def _rewritten(self, part: str, name: str, change: Callable[[Piece, Element], Iterable[Splice]]) -> bytes:
        return b"".join(
            piece.spliced(splice for element in piece.elements for splice in change(piece, element))
            for piece in self._package.pieces(part, [name])
        )


def _recalculated(piece: Piece, settings: Element) -> Iterator[Splice]:
    yield piece.set_attributes(settings, fullCalcOnLoad="1")
