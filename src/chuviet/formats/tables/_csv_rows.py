"""Reading the rows under a CSV file's header, and refusing those in which the wrong cell would change."""

import re
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from chuviet._native import CsvColumn
from chuviet.errors import InputError
from chuviet.formats.tables._csv_dialect import ENDING, Dialect, physical_lines
from chuviet.formats.tables._formulas import Formula, is_formula
from chuviet.formats.tables._header import SecondHeaderWatch

MAX_ROW_CHARACTERS = 16 << 20

# What is before the cell, the cell, the header's other columns, further cells, a row that ends before the
# column, the line ending, and the rest of the text if a quote is open.
Row = tuple[str, str, str, str, str, str, str]
ROW_PARTS = 7


class Rows(NamedTuple):
    rows: list[Row]
    texts: list[str]
    sought: list[tuple[str, str]]
    """Each text that a formula looks for in the column, and the formula's place."""


class RowReader:
    def __init__(
        self, dialect: Dialect, header: list[str], index: int, name: str, line: int, *, in_place: bool
    ) -> None:
        """`header` is as written, and ends on `line`. The first row to be read is the rest of that line."""
        self._dialect, self._index, self._count, self._name = dialect, index, len(header), name
        self._line = self._header_line = line
        self._in_place = in_place
        self._padded = any(cell.startswith(" ") for cell in header[1:])
        names = list(map(dialect.text, header))
        self._watch = SecondHeaderWatch(names, index, "delete it, or give each table a file of its own")
        self._spellings = {spelling.encode() for spelling in self._watch.spellings}
        self._nothing = dialect.separator + ' \t"\r\n'
        self._empty_row = re.compile(rb'\n[ \t"\r%s]*+\n' % re.escape(dialect.separator.encode()))
        cell, following = dialect.cell, f"(?:{dialect.between}{dialect.cell})"
        self._row = re.compile(
            rf"(?!\Z)(?:(?:((?:{cell}{dialect.between}){{{index}}})({cell})"
            rf"((?>{following}{{0,{self._count - index - 1}}}))((?>{following}*))"
            rf"|({cell}(?>{following}*)))({ENDING})|(.+))",
            re.DOTALL,
        )

    def read(self, blocks: Iterator[bytes], *, as_lines: bool) -> Iterator[Rows | CsvColumn]:
        waiting: list[str] = []
        size = tried = 0
        for block in chain(blocks, [None]):
            if as_lines and block and not size and (column := self._ordinary(block)):
                yield column
                self._line += column.line_breaks
                continue
            if block is not None:
                piece = block.decode()
                waiting.append(piece)
                size += len(piece)
                if size < min(2 * tried, MAX_ROW_CHARACTERS):  # a long cell is not read again for every block
                    continue
            text = "".join(waiting)
            rows: list[Row] = self._row.findall(text)
            rest = rows.pop()[-1] if rows and rows[-1][-1] else ""
            yield self._checked(rows, text)
            self._line += line_breaks(text) - line_breaks(rest)
            if rest and (block is None or len(rest) > MAX_ROW_CHARACTERS):
                limit = "" if block is None else " within the limit of 16 Mi characters"
                line = self._line + line_breaks(rest[: self._dialect.open_quote(rest)])
                raise unclosed(self._name, line, limit)
            waiting, size, tried = [rest], len(rest), len(rest)

    def _ordinary(self, block: bytes) -> CsvColumn | None:
        """A block in which no row needs a closer look.

        Native code reads it: without that, `strip` takes 3.8 times as long on a table, and `normalize` 2.3.
        """
        if self._watch.alert or (
            b'"' in block and (not self._dialect.quotes or (b"=" in block and b'"=' in block))
        ):
            return None
        column = CsvColumn.read(block, self._dialect.separator, self._index, self._count)
        if not column or not self._spellings.isdisjoint(cells := column.lines().split(b"\n")):
            return None
        has_blanks = len(cells) <= column.line_breaks
        return None if has_blanks and self._empty_row.search(b"\n" + block) else column

    def _checked(self, rows: list[Row], text: str) -> Rows:
        dialect, watch = self._dialect, self._watch
        texts = [dialect.text(cell) if '"' in cell else cell for cell in map(itemgetter(1), rows)]
        may_seek = self._in_place and '"=' in text
        may_swallow = not dialect.trusted and '"' in text
        checked = Rows(rows, texts, [])
        line, counted, alert, spellings = self._line, 0, watch.alert, watch.spellings
        for number, (row, cell) in enumerate(zip(rows, texts, strict=True)):
            watched = alert or cell in spellings or not (cell.strip() or "".join(row).strip(self._nothing))
            if not (watched or row[3] or ((may_seek or may_swallow) and '"' in "".join(row))):
                continue
            line += line_breaks("".join(chain.from_iterable(rows[counted:number])))
            counted, place, written = number, f"{self._name}, line {line}", "".join(row[:5])
            if line == self._header_line:
                continue
            cells = next(dialect.rows(written), ([], 0))[0]
            if row[3]:
                self._check_surplus(row[3], cells, place)
            if may_swallow:
                self._check_quotes(written, cells, place)
            if may_seek:
                checked.sought.extend((string, place) for each in cells for string in self._sought_by(each))
            if watched:
                watch.see(list(map(dialect.text, cells)), place, stands_out=len(cells) != self._count)
                alert = watch.alert
        return checked

    def _check_surplus(self, further: str, cells: list[str], place: str) -> None:
        """A separator left unquoted cuts a text short, or moves another cell into its column.

        Empty cells at the end are harmless, unless a cell starts as prose does after a comma.
        """
        cut_prose = not self._padded and any(
            cell[:1] == " " and cell.strip() for cell in cells[1 : self._count]
        )
        if cut_prose or further.strip(self._nothing):
            raise InputError(
                f"{place}: the row has {len(cells)} cells, and the header {self._count}; "
                f"put quotes around a text that holds {self._dialect.separator!r}, or name every column, "
                "or if this is a second header, give each table a file of its own"
            )

    def _check_quotes(self, written: str, cells: list[str], place: str) -> None:
        """Refuse quotes around what would otherwise be whole rows."""
        separator = self._dialect.separator
        if written.count(separator) >= len(cells) and all(
            line.count(separator) == self._count - 1 for line in physical_lines(written)
        ):
            raise InputError(
                f'{place}: a " here may be text, or may open a cell that holds {separator!r}; '
                'if it is text, put the cell in quotes and write it as ""'
            )

    def _sought_by(self, cell: str) -> set[str]:
        if '""' not in cell or not is_formula(text := self._dialect.text(cell)):
            return set()
        formula = Formula(text.lstrip()[1:], "")
        reads = any(span.holds("", self._index + 1) for span in formula.spans)
        return formula.strings if reads and formula.compares else set()


def line_breaks(text: str) -> int:
    return text.count("\n") + ("\r" in text and text.count("\r") - text.count("\r\n"))


def unclosed(name: str, line: int, limit: str = "") -> InputError:
    return InputError(
        f'{name}, line {line}: a cell opens with " and is not closed{limit}; inside quotes, write " as ""'
    )
