"""Reading the rows under a CSV file's header, and refusing those in which the wrong cell would change."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from typing import NamedTuple

from chuviet._native import CsvColumn
from chuviet.errors import InputError
from chuviet.formats.tables._csv_dialect import ENDING, Dialect, physical_lines
from chuviet.formats.tables._formulas import Formula, is_formula
from chuviet.formats.tables._header import SecondHeaderWatch
from chuviet.formats.tables._table import Columns

MAX_ROW_CHARACTERS = 16 << 20

# For each cell that is read, what is before it and the cell itself, which is empty if the row is too short.
# Then the header's other columns, further cells, the line ending, and the rest if a quote is open.
Row = tuple[str, ...]
FURTHER, ENDED, REST = -3, -2, -1


class Rows(NamedTuple):
    rows: list[Row]
    texts: list[str]
    sought: list[tuple[str, int, str]]
    """Each text that a formula looks for, in which of the columns, and the formula's place."""
    first_line: int

    def lines(self) -> Iterator[int]:
        return accumulate((line_breaks("".join(row)) for row in self.rows[:-1]), initial=self.first_line)


class OrdinaryRows(NamedTuple):
    cells: CsvColumn
    lines: range


class RowReader:
    def __init__(
        self,
        dialect: Dialect,
        header: list[str],
        indexes: Sequence[int],
        columns: Columns,
        name: str,
        line: int,
    ) -> None:
        """`header` is as written, and ends on `line`. The first row to be read is the rest of that line."""
        self._dialect, self._indexes, self._count, self._name = dialect, indexes, len(header), name
        self._line, self._header_line = line, None if columns.headless else line
        chosen, ordered = indexes[: len(columns.sources)], sorted(indexes)
        self._replaced = () if columns.into else chosen
        self.parts = [2 * ordered.index(index) + 1 for index in indexes]
        """Where a `Row` has each of the columns."""
        self._padded = any(cell.startswith(" ") for cell in header[1:])
        names = list(map(dialect.text, header))
        self._watch = SecondHeaderWatch(names, chosen, "delete it, or give each table a file of its own")
        self._spellings = {spelling.encode() for spelling in self._watch.spellings}
        self._nothing = dialect.separator + ' \t"\r\n'
        self._empty_row = re.compile(rb'\n[ \t"\r%s]*+\n' % re.escape(dialect.separator.encode()))
        cell, following = dialect.cell, f"(?:{dialect.between}{dialect.cell})"

        def skipping(count: int) -> str:
            return f"(?>{following}{{0,{count}}})"

        def up_to(count: int) -> str:
            return f"{skipping(count - 1)}(?:{dialect.between})?+"

        gaps = [cell + up_to(ordered[0]) if ordered[0] else ""]
        gaps += [up_to(right - left) for left, right in pairwise(ordered)]
        self._row = re.compile(
            rf"(?!\Z)(?:{''.join(f'({gap})({cell})' for gap in gaps)}"
            rf"({skipping(self._count - ordered[-1] - 1)})((?>{following}*))({ENDING})|(.+))",
            re.DOTALL,
        )

    def read(self, blocks: Iterator[bytes], *, as_lines: bool) -> Iterator[Rows | OrdinaryRows]:
        waiting: list[str] = []
        size = tried = 0
        for block in chain(blocks, [None]):
            if as_lines and block and not size and (column := self._ordinary(block)):
                yield OrdinaryRows(column, range(self._line, self._line + column.line_breaks))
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
            rest = rows.pop()[REST] if rows and rows[-1][REST] else ""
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
        if (
            self._watch.alert
            or not block.endswith(b"\n")
            or (b'"' in block and (not self._dialect.quotes or (b"=" in block and b'"=' in block)))
        ):
            return None
        column = CsvColumn.read(block, self._dialect.separator, self._indexes, self._count)
        if not column or not self._spellings.isdisjoint(cells := column.lines().split(b"\n")):
            return None
        has_blanks = len(cells) <= column.line_breaks * len(self._indexes) or cells.count(b"") > 1
        return None if has_blanks and self._empty_row.search(b"\n" + block) else column

    def _checked(self, rows: list[Row], text: str) -> Rows:
        dialect, watch = self._dialect, self._watch
        width = len(self.parts)
        texts = [""] * (width * len(rows))
        for column, part in enumerate(self.parts):
            texts[column::width] = [
                dialect.text(cell) if '"' in cell else cell for cell in map(itemgetter(part), rows)
            ]
        may_seek = self._replaced and '"=' in text
        may_swallow = not dialect.trusted and '"' in text
        checked = Rows(rows, texts, [], self._line)
        line, counted, alert, spellings = self._line, 0, watch.alert, watch.spellings
        named = {at // width for at, cell in enumerate(texts) if cell in spellings}
        for number, (row, cell) in enumerate(zip(rows, texts[::width], strict=True)):
            watched = alert or number in named or not (cell.strip() or "".join(row).strip(self._nothing))
            if not (watched or row[FURTHER] or ((may_seek or may_swallow) and '"' in "".join(row))):
                continue
            line += line_breaks("".join(chain.from_iterable(rows[counted:number])))
            counted, place, written = number, f"{self._name}, line {line}", "".join(row[:ENDED])
            if line == self._header_line:
                continue
            cells = next(dialect.rows(written), ([], 0))[0]
            if row[FURTHER]:
                self._check_surplus(row[FURTHER], cells, place)
            if may_swallow:
                self._check_quotes(written, cells, place)
            if may_seek:
                checked.sought.extend((*sought, place) for each in cells for sought in self._sought_by(each))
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

    def _sought_by(self, cell: str) -> Iterator[tuple[str, int]]:
        if '""' in cell and is_formula(text := self._dialect.text(cell)):
            formula = Formula(text.lstrip()[1:], "")
            for column, index in enumerate(self._replaced):
                if formula.compares and any(span.holds("", index + 1) for span in formula.spans):
                    yield from ((string, column) for string in formula.strings)


def line_breaks(text: str) -> int:
    return text.count("\n") + ("\r" in text and text.count("\r") - text.count("\r\n"))


def unclosed(name: str, line: int, limit: str = "") -> InputError:
    return InputError(
        f'{name}, line {line}: a cell opens with " and is not closed{limit}; inside quotes, write " as ""'
    )
