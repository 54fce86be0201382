"""Which sheet of a workbook has the column, and in which row its header is."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from chuviet.errors import InputError
from chuviet.formats.tables._header import HEADER_ROWS, find_header, likely_header, refuse_sub_columns
from chuviet.formats.tables._table import Columns, find_column, folded, listed, missing_column
from chuviet.formats.tables.workbook._cells import Text, shown_row
from chuviet.formats.tables.workbook._package import Package, Sheet


class SheetHeader(NamedTuple):
    """Rows and columns count from 1."""

    sheet: Sheet
    row: int
    column: int
    names: list[str]


def choose_header(
    package: Package, shared: Sequence[Text], columns: Columns, name: str | None
) -> SheetHeader:
    sheets = package.sheets()
    chosen = [sheet for sheet in sheets if name is None or folded(sheet.name) == folded(name)]
    if not chosen:
        names = listed(sheet.name for sheet in sheets) or "only charts"
        raise InputError(f"{package.name}: no sheet is named {name or ''!r}; the sheets are {names}")
    # A header wins over the same word among data, and a visible sheet over a hidden one.
    ranked: dict[tuple[bool, bool], list[tuple[Sheet, int, dict[int, list[str]]]]] = {}
    seen: list[str] = []
    for sheet in [sheet for sheet in chosen if sheet.name == name] or chosen:
        rows = dict(islice(_shown_rows(package, sheet, shared), HEADER_ROWS))
        table = list(rows.values())
        if header := find_header(table, columns.source):
            ranked.setdefault((header.among_data, sheet.hidden), []).append(
                (sheet, list(rows)[header.row], rows)
            )
        seen += likely_header(table)
    if not ranked:
        place = package.name if len(chosen) > 1 else package.place(chosen[0])
        raise missing_column(dict.fromkeys(seen), columns, place)
    found = ranked[min(ranked)]
    if len(found) > 1:
        raise InputError(
            f"{package.name}: the sheets {listed(sheet.name for sheet, _, _ in found)} have a column "
            f"{columns.source!r}; choose one with --sheet, and run the command once for each"
        )
    sheet, number, rows = found[0]
    place = f"{package.place(sheet)}, row {number}"
    index = find_column(rows[number], columns, place)
    if not "".join(rows[number][index + 1 : index + 2]).strip():
        for area in package.merged_areas(sheet):
            if (area.left, area.top) == (index + 1, number):
                refuse_sub_columns(rows[number], rows.get(area.bottom + 1, []), index, place, area.right)
        refuse_sub_columns(rows[number], rows.get(number + 1, []), index, place)
    return SheetHeader(sheet, number, index + 1, rows[number])


def _shown_rows(package: Package, sheet: Sheet, shared: Sequence[Text]) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something, and one empty row for each gap."""
    previous = 0
    for number, cells in package.rows(sheet):
        if any(map(str.strip, row := shown_row(cells, shared))):
            if number > previous + 1:
                yield number - 1, []
            yield number, row
            previous = number
