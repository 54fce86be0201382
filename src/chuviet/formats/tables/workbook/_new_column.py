"""Making room in a sheet for new columns, so that its filter, its table and their names take them in."""

from collections.abc import Iterator, Sequence

from chuviet.errors import InputError
from chuviet.formats.tables._formulas import MAX_COLUMNS
from chuviet.formats.tables._xml_pieces import Element, Piece, Splice, escaped
from chuviet.formats.tables.workbook._cells import Area, coded, reference, whole_number
from chuviet.formats.tables.workbook._package import Package, Sheet

_USUAL_WIDTH = "9.140625"


class NewColumns:
    SHEET_ELEMENTS = ("dimension", "cols", "autoFilter", "sortState")

    def __init__(
        self, package: Package, sheet: Sheet, header_row: int, sources: Sequence[int], names: Sequence[str]
    ) -> None:
        self._sheet, self._header_row, self._sources, self.names = sheet, header_row, sources, names
        # They go to the right of everything, from the header down.
        areas = [*map(Area.of, package.tables(sheet).values()), *package.merged_areas(sheet)]
        last = max([area.right for area in areas if area.bottom >= header_row], default=0)
        for number, cells in package.rows(sheet):
            if number >= header_row:
                last = max([last, *(column for column, cell in cells.items() if cell.children)])
        if last + len(names) > MAX_COLUMNS:
            raise InputError(f"{package.place(sheet)}: its last column is in use, so --into has no room")
        self.numbers = range(last + 1, last + 1 + len(names))

    def adjoins(self, area: Area) -> bool:
        """Sorting such an area would part its rows from the new cells, unless it takes them in."""
        return (
            area.top == self._header_row
            and area.left <= max(self._sources)
            and area.right + 1 == self.numbers[0]
        )

    def in_sheet(self, piece: Piece, element: Element) -> Iterator[Splice]:
        """The changes to one of SHEET_ELEMENTS."""
        area = Area.of(element)
        if element.name == "cols":
            yield from self._widths(piece, element)
        elif element.name == "dimension" or self.adjoins(
            area._replace(top=area.top - 1) if element.name == "sortState" else area
        ):
            yield from self._widened(piece, element)

    def in_table(self, piece: Piece, table: Element) -> Iterator[Splice]:
        columns = table.child("tableColumns")
        # The columns of a table that a query fills are the query's.
        if (
            not (columns and columns.children)
            or table.attributes.get("tableType", "worksheet") != "worksheet"
        ):
            return
        yield from self._widened(piece, table)
        number = 1 + max(whole_number(column.attributes.get("id", "0")) for column in columns.children)
        added = [
            piece.tag("tableColumn", {"id": str(each), "name": coded(name).replace("\n", "_x000a_")})
            for each, name in enumerate(self.names, number)
        ]
        yield piece.set_attributes(columns, count=str(len(columns.children) + len(added)))
        yield piece.insert_after(columns.children[-1], "".join(added))

    def in_defined_name(self, piece: Piece, element: Element) -> Iterator[Splice]:
        """A sheet's filter has its range here a second time."""
        sheet, _, cells = element.text.rpartition("!")
        if (
            element.attributes.get("name") == "_xlnm._FilterDatabase"
            and sheet.strip("'").replace("''", "'") == self._sheet.name
            and self.adjoins(area := Area.written(cells))
        ):
            first, last = reference(area.left, area.top, "$"), reference(self.numbers[-1], area.bottom, "$")
            text = escaped(f"{sheet}!{first}:{last}")
            yield piece.replace(element, piece.tag("definedName", element.attributes, text))

    def _widened(self, piece: Piece, element: Element) -> Iterator[Splice]:
        for each in (element, *element.descendants("autoFilter", "sortState")):
            yield piece.set_attributes(each, ref=Area.of(each).reaching(self.numbers[-1]))

    def _widths(self, piece: Piece, element: Element) -> Iterator[Splice]:
        """A new column is as wide as its source, unless it has a width of its own. It is never hidden."""
        columns = old = [column.attributes for column in element.children]
        for source, number in zip(self._sources, self.numbers, strict=True):
            model, own = _holding(columns, source), _holding(columns, number)
            width = model.get("width") if model and not _is_hidden(model) else None
            if _is_hidden(own) if own else width:
                parts = [({"width": width or _USUAL_WIDTH, "customWidth": "1"}, number, number)]
                parts += [(own, _ends(own)[0], number - 1), (own, number + 1, _ends(own)[1])] if own else []
                columns = [column for column in columns if column is not own] + [
                    facts | {"min": str(first), "max": str(last)}
                    for facts, first, last in parts
                    if first <= last
                ]
        if columns is not old:
            written = "".join(piece.tag("col", column) for column in sorted(columns, key=_ends))
            yield piece.replace(element, piece.tag("cols", element.attributes, written))


def _ends(column: dict[str, str]) -> tuple[int, int]:
    return whole_number(column.get("min", "0")), whole_number(column.get("max", "0"))


def _holding(columns: list[dict[str, str]], number: int) -> dict[str, str] | None:
    return next((column for column in columns if _ends(column)[0] <= number <= _ends(column)[1]), None)


def _is_hidden(column: dict[str, str]) -> bool:
    return column.get("hidden") in ("1", "true") or not column.get("width", "1").strip("0.")
