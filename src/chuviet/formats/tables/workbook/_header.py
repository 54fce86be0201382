"""Which sheet of a workbook has the columns, and in which row its header is."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from chuviet.errors import InputError
from chuviet.formats.tables._header import (
    HEADER_ROWS,
    find_header,
    lacking,
    likely_header,
    numbered_names,
    refuse_sub_columns,
)
from chuviet.formats.tables._table import Columns, find_columns, folded, listed, missing_column
from chuviet.formats.tables.workbook._cells import Text, shown_row
from chuviet.formats.tables.workbook._package import Package, Sheet


class SheetHeader(NamedTuple):
    """Rows and columns count from 1."""

    sheet: Sheet
    row: int
    columns: list[int]
    """The sources, and then their context."""
    names: Sequence[str]


def choose_header(
    package: Package,
    shared: Sequence[Text],
    columns: Columns,
    name: str | None,
    *,
    several: str = "choose one with --sheet, and run the command once for each",
) -> SheetHeader:
    sheets = package.sheets()
    chosen = [sheet for sheet in sheets if name is None or folded(sheet.name) == folded(name)]
    if not chosen:
        names = listed(sheet.name for sheet in sheets) or "only charts"
        raise InputError(f"{package.name}: no sheet is named {name or ''!r}; the sheets are {names}")
    # A header wins over the same word among data, and a visible sheet over a hidden one.
    ranked: dict[tuple[int, bool, bool], list[tuple[Sheet, int, Sequence[str], dict[int, list[str]]]]] = {}
    seen: list[str] = []
    for sheet in [sheet for sheet in chosen if sheet.name == name] or chosen:
        rows = dict(islice(shown_rows(package, sheet, shared), HEADER_ROWS))
        table = list(rows.values())
        if columns.headless:
            numbered = numbered_names(table)
            indexes = find_columns(numbered, columns, package.place(sheet))
            above = next((number - 1 for number, row in rows.items() if row), 0)
            return SheetHeader(sheet, above, [index + 1 for index in indexes], numbered)
        if header := find_header(table, columns.sources):
            rank = len(lacking(header.names, columns.sources)), header.among_data, sheet.hidden
            ranked.setdefault(rank, []).append((sheet, list(rows)[header.row], header.names, rows))
        seen += likely_header(table)
    if not ranked:
        place = package.name if len(chosen) > 1 else package.place(chosen[0])
        raise missing_column(dict.fromkeys(seen), next(iter(columns.sources), ""), place)
    found = ranked[min(ranked)]
    sheet, number, cells, rows = found[0]
    place = f"{package.place(sheet)}, row {number}"
    if len(found) > 1 and not lacking(cells, columns.sources):
        what = "the columns" if len(columns.sources) > 1 else "a column"
        raise InputError(
            f"{package.name}: the sheets {listed(sheet.name for sheet, *_ in found)} have {what} "
            f"{listed(columns.sources)}; {several}"
        )
    indexes = find_columns(cells, columns, place)
    spanning = [
        index
        for index in indexes[: len(columns.sources)]
        if not "".join(cells[index + 1 : index + 2]).strip()
    ]
    for area in package.merged_areas(sheet) if spanning else ():
        if area.top == number and area.left - 1 in spanning:
            refuse_sub_columns(cells, rows.get(area.bottom + 1, []), area.left - 1, place, area.right)
    for index in spanning:
        refuse_sub_columns(cells, rows.get(number + 1, []), index, place)
    return SheetHeader(sheet, number, [index + 1 for index in indexes], cells)


def shown_rows(package: Package, sheet: Sheet, shared: Sequence[Text]) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something, and one empty row for each gap."""
    previous = 0
    for number, cells in package.rows(sheet):
        if any(map(str.strip, row := shown_row(cells, shared))):
            if number > previous + 1:
                yield number - 1, []
            yield number, row
            previous = number
