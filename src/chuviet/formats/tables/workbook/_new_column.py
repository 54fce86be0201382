"""Making room in a sheet for a new column, so that its filter, its table and their names take it in."""

from collections.abc import Iterator

from chuviet.errors import InputError
from chuviet.formats.tables._formulas import MAX_COLUMNS
from chuviet.formats.tables._xml_pieces import Element, Piece, Splice, escaped
from chuviet.formats.tables.workbook._cells import Area, coded, reference, whole_number
from chuviet.formats.tables.workbook._package import Package, Sheet

_USUAL_WIDTH = "9.140625"


class NewColumn:
    SHEET_ELEMENTS = ("dimension", "cols", "autoFilter", "sortState")

    def __init__(self, package: Package, sheet: Sheet, header_row: int, source: int, name: str) -> None:
        self._sheet, self._header_row, self._source, self.name = sheet, header_row, source, name
        # It goes to the right of everything, from the header down.
        areas = [*map(Area.of, package.tables(sheet).values()), *package.merged_areas(sheet)]
        last = max([area.right for area in areas if area.bottom >= header_row], default=0)
        for number, cells in package.rows(sheet):
            if number >= header_row:
                last = max([last, *(column for column, cell in cells.items() if cell.children)])
        if last >= MAX_COLUMNS:
            raise InputError(f"{package.place(sheet)}: its last column is in use, so --into has no room")
        self.number = last + 1

    def adjoins(self, area: Area) -> bool:
        """Sorting such an area would part its rows from the new cells, unless it takes them in."""
        return area.top == self._header_row and area.left <= self._source and area.right + 1 == self.number

    def in_sheet(self, piece: Piece, element: Element) -> Iterator[Splice]:
        """The changes to one of SHEET_ELEMENTS."""
        area = Area.of(element)
        if element.name == "cols":
            yield from self._width(piece, element.children)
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
        name = coded(self.name).replace("\n", "_x000a_")
        yield piece.set_attributes(columns, count=str(len(columns.children) + 1))
        yield piece.insert_after(
            columns.children[-1], piece.tag("tableColumn", {"id": str(number), "name": name})
        )

    def in_defined_name(self, piece: Piece, element: Element) -> Iterator[Splice]:
        """A sheet's filter has its range here a second time."""
        sheet, _, cells = element.text.rpartition("!")
        if (
            element.attributes.get("name") == "_xlnm._FilterDatabase"
            and sheet.strip("'").replace("''", "'") == self._sheet.name
            and self.adjoins(area := Area.written(cells))
        ):
            first, last = reference(area.left, area.top, "$"), reference(self.number, area.bottom, "$")
            text = escaped(f"{sheet}!{first}:{last}")
            yield piece.replace(element, piece.tag("definedName", element.attributes, text))

    def _widened(self, piece: Piece, element: Element) -> Iterator[Splice]:
        for each in (element, *element.descendants("autoFilter", "sortState")):
            yield piece.set_attributes(each, ref=Area.of(each).reaching(self.number))

    def _width(self, piece: Piece, columns: list[Element]) -> Iterator[Splice]:
        """The new column is as wide as its source, unless it has a width of its own. It is never hidden."""

        def ends(column: Element) -> tuple[int, int]:
            return whole_number(column.attributes.get("min", "0")), whole_number(
                column.attributes.get("max", "0")
            )

        def holding(number: int) -> Element | None:
            return next((column for column in columns if ends(column)[0] <= number <= ends(column)[1]), None)

        def tag(attributes: dict[str, str], first: int, last: int) -> str:
            return piece.tag("col", attributes | {"min": str(first), "max": str(last)}) * (first <= last)

        source, own = holding(self._source), holding(self.number)
        width = source.attributes.get("width") if source and not _is_hidden(source) else None
        new = tag({"width": width or _USUAL_WIDTH, "customWidth": "1"}, self.number, self.number)
        if own and _is_hidden(own):
            first, last = ends(own)
            before, after = (
                tag(own.attributes, first, self.number - 1),
                tag(own.attributes, self.number + 1, last),
            )
            yield piece.replace(own, before + new + after)
        elif width and not own:
            yield piece.insert_after([column for column in columns if ends(column)[0] < self.number][-1], new)


def _is_hidden(column: Element) -> bool:
    return column.attributes.get("hidden") in ("1", "true") or not column.attributes.get("width", "1").strip(
        "0."
    )
