"""Changing one column of CSV or TSV. The csv module would forget how the other cells were written."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

from chuviet._native import CsvColumn
from chuviet.errors import ChuvietWarning, InputError
from chuviet.formats.tables._table import (
    HEADER_ROWS,
    Batch,
    Columns,
    LineBatch,
    find_column,
    find_header,
    likely_header,
    missing_column,
    width,
)

MAX_ROW_CHARACTERS = 16 << 20
_SEPARATORS = ",;\t|"
_ENDING = r"\r\n|\n|\r|\Z"
_PREAMBLE = re.compile(r'\ufeff*(?:"?sep=([^\w\r\n"])"?[,;\t]*(?:\r\n|\n|\r))?', re.IGNORECASE)
_QUOTED = re.compile(r'( *)"((?>[^"]*+(?:""[^"]*+)*))"( *)')
# What a spreadsheet would evaluate. A negative number only stays a number.
_FORMULA = re.compile(r"(?!-\d[\d.,]*\Z)[\s\ufeff]*[-=+@－＝＋＠]")

# What is before the cell, the cell, the header's other columns, further cells, a row that ends before the
# column, the line ending, and the rest of the text if a quote is open.
_Row = tuple[str, str, str, str, str, str, str]
_ROW_PARTS = 7


class _Dialect:
    def __init__(self, separator: str, *, splits: bool = True) -> None:
        """Unless it `splits`, the table has one column, and the separator is only for adding another."""
        self.separator, self.splits = separator, splits
        stop = re.escape(separator) if splits else ""
        self.between = stop or "(?!)"
        end = rf"(?![^{stop}\r\n])"
        one_line = r'"(?>[^"\r\n]*+(?:""[^"\r\n]*+)*)"'
        kinds = (
            rf'[^" {stop}\r\n][^{stop}\r\n]*+',
            rf'"(?>[^"]*+(?:""[^"]*+)*)" *?{end}',
            # `"Sao" la gi` is text. Over several lines, such a cell means that a quote was never closed.
            rf"{one_line}[^{stop}\r\n]*+",
            *([rf" ++{one_line} *+{end}"] if separator != " " else []),
            rf'(?!")[^{stop}\r\n]*+',
        )
        self.cell = f"(?>{'|'.join(kinds)})"
        self._cell_and_end = re.compile(f"({self.cell})(?:({self.between})|{_ENDING})")
        self._special = re.compile(rf'["\r\n{re.escape(separator)}]')

    def rows(self, text: str) -> Iterator[tuple[list[str], int]]:
        """Each row's cells as written and its start, up to any open quote."""
        cells: list[str] = []
        start = position = 0
        while (cells or position < len(text)) and (match := self._cell_and_end.match(text, position)):
            cells.append(match[1])
            position = match.end()
            if not match[2]:
                yield cells, start
                cells, start = [], position

    def open_quote(self, text: str) -> int | None:
        """Where the first cell starts that has no proper end."""
        position = 0
        while position < len(text) and (match := self._cell_and_end.match(text, position)):
            position = match.end()
        return position if position < len(text) else None

    def written(self, text: str, model: str) -> str:
        """`text` as a cell that is quoted like `model`, if it can be."""
        # Tests that need no regular expression come first: this runs for every row.
        if not text[:1].isalnum() and _FORMULA.match(text):
            text = "'" + text
            warnings.warn(
                "results that start with =, +, - or @ get a ' in front, so that they are not formulas",
                ChuvietWarning,
                stacklevel=1,
            )
        if '"' not in model:
            if not ('"' in text or self.separator in text or "\n" in text or "\r" in text):
                return text
        elif _simply_quoted(model):
            return _quoted(text)
        elif quoted := _QUOTED.fullmatch(model):
            return quoted[1] + _quoted(text) + quoted[3]
        special = self._special.findall(text)
        if not special or (special == self._special.findall(model) and _opens(text) == _opens(model)):
            return text
        return _quoted(text)


class _Header(NamedTuple):
    dialect: _Dialect
    cells: list[str]
    start: int


def csv_batches(
    blocks: Iterator[bytes], columns: Columns, name: str, usual_separator: str, *, as_lines: bool
) -> Iterator[Batch | LineBatch]:
    """`blocks` hold whole lines. A table of one column is taken to have the `usual_separator`.

    With `as_lines`, blocks of ordinary rows come as a `LineBatch`.
    """
    head = _head(block.decode() for block in blocks)
    preamble = _PREAMBLE.match(head)
    assert preamble
    head, line = head[preamble.end() :], 1 + _line_breaks(preamble[0])
    separators = preamble[1] or "".join(dict.fromkeys(usual_separator + _SEPARATORS))
    dialect, cells, start = _find_header(head, separators, columns, name, line)
    if len(cells) == 1 and not preamble[1]:
        dialect = _Dialect(usual_separator, splits=False)
    line += _line_breaks(head[:start])
    index = find_column([_text(cell) for cell in cells], columns, f"{name}, line {line}")

    header = dialect.separator.join(cells)
    above = preamble[0] + head[:start] + header
    if columns.into is not None:
        above += dialect.separator + dialect.written(columns.into, cells[index])
    yield Batch([], lambda results: above.encode())

    # The header's line ending is read as an empty row.
    body = chain([head[start + len(header) :].encode()], blocks)
    as_lines = as_lines and len(cells) > 1 and dialect.separator.isascii()
    for rows in _rows(body, dialect, index, len(cells), name, line + _line_breaks(header), as_lines):
        if isinstance(rows, CsvColumn):
            yield LineBatch(rows.lines(), partial(_write_lines, dialect, rows, columns.into is not None))
            continue
        texts = [_text(cell) if '"' in cell else cell for cell in map(itemgetter(1), rows)]
        if columns.into is None:
            yield Batch(texts, partial(_replace, dialect, rows, texts))
        else:
            yield Batch(texts, partial(_add, dialect, rows, len(cells)))


def _head(pieces: Iterator[str]) -> str:
    """Enough to hold the header, however the input was cut into blocks."""
    head: list[str] = []
    lines = size = 0
    for piece in pieces:
        head.append(piece)
        lines, size = lines + _line_breaks(piece), size + len(piece)
        if lines > 10 * HEADER_ROWS or size > MAX_ROW_CHARACTERS:
            break
    return "".join(head)


def _find_header(head: str, separators: str, columns: Columns, name: str, line: int) -> _Header:
    """The separator is the one that sets the column's name apart."""
    samples = {
        dialect: list(islice(dialect.rows(head), HEADER_ROWS)) for dialect in map(_Dialect, separators)
    }
    tables = {dialect: [list(map(_text, cells)) for cells, _ in rows] for dialect, rows in samples.items()}
    found = []
    for dialect, table in tables.items():
        if (index := find_header(table, columns.source)) is not None:
            found.append(_Header(dialect, *samples[dialect][index]))
    # `--column a,b` must not take the header `a,b` for one name.
    split = {start for rows in samples.values() for cells, start in rows if len(cells) > 1}
    found = [header for header in found if len(header.cells) > 1 or header.start not in split]
    if found:
        return max(found, key=lambda header: (len(header.cells) > 1, -header.start))
    dialect = max(tables, key=lambda dialect: _regularity(tables[dialect]))
    if not _regularity(tables[dialect]):
        dialect = next(iter(tables))
    if len(tables[dialect]) < HEADER_ROWS and (quote := dialect.open_quote(head)) is not None:
        raise _unclosed(name, line + _line_breaks(head[:quote]))
    raise missing_column(likely_header(tables[dialect]), columns, name)


def _regularity(table: list[list[str]]) -> tuple[int, int] | tuple[()]:
    """How many rows have the commonest number of cells above one, and that number."""
    counts = Counter(len(row) for row in table if len(row) > 1 and width(row))
    return max(((count, cells) for cells, count in counts.items()), default=())


def _rows(
    blocks: Iterator[bytes], dialect: _Dialect, index: int, count: int, name: str, line: int, as_lines: bool
) -> Iterator[list[_Row] | CsvColumn]:
    cell, following = dialect.cell, f"(?:{dialect.between}{dialect.cell})"
    pattern = re.compile(
        rf"(?!\Z)(?:(?:((?:{cell}{dialect.between}){{{index}}})({cell})"
        rf"((?>{following}{{0,{count - index - 1}}}))((?>{following}*))"
        rf"|({cell}(?>{following}*)))({_ENDING})|(.+))",
        re.DOTALL,
    )
    waiting: list[str] = []
    size = tried = 0
    warned = False
    for block in chain(blocks, [None]):
        if (
            as_lines
            and block
            and not size
            and (column := CsvColumn.read(block, dialect.separator, index, count))
        ):
            yield column
            line += column.line_breaks
            continue
        if block is not None:
            piece = block.decode()
            waiting.append(piece)
            size += len(piece)
            if size < min(2 * tried, MAX_ROW_CHARACTERS):  # a long cell is not read again for every block
                continue
        text = "".join(waiting)
        rows: list[_Row] = pattern.findall(text)
        rest = rows.pop()[-1] if rows and rows[-1][-1] else ""
        warned = warned or _warn_of_long_row(rows, dialect.separator, name, line)
        yield rows
        line += _line_breaks(text) - _line_breaks(rest)
        if rest and (block is None or len(rest) > MAX_ROW_CHARACTERS):
            limit = "" if block is None else " within the limit of 16 Mi characters"
            raise _unclosed(name, line + _line_breaks(rest[: dialect.open_quote(rest)]), limit)
        waiting, size, tried = [rest], len(rest), len(rest)


def _warn_of_long_row(rows: list[_Row], separator: str, name: str, line: int) -> bool:
    """A separator left unquoted cuts a text short, or moves another cell into its column."""
    for index, further in enumerate(map(itemgetter(3), rows)):
        if further and further.strip(separator + ' "'):
            line += _line_breaks("".join(chain.from_iterable(rows[:index])))
            warnings.warn(
                f"{name}, line {line} is the first with more cells than the header; "
                f"a text that holds {separator!r} needs quotes, or only part of it is read",
                ChuvietWarning,
                stacklevel=1,
            )
            return True
    return False


def _write_lines(
    dialect: _Dialect, column: CsvColumn, add: bool, results: bytes, start: int
) -> tuple[bytes, int]:
    return column.write(results, start, add, dialect.written)


def _replace(dialect: _Dialect, rows: list[_Row], texts: list[str], results: list[str]) -> bytes:
    written = dialect.written
    parts = list(chain.from_iterable(rows))
    parts[1::_ROW_PARTS] = [
        cell if result == text else written(result, cell)
        for cell, text, result in zip(parts[1::_ROW_PARTS], texts, results, strict=True)
    ]
    return "".join(parts).encode()


def _add(dialect: _Dialect, rows: list[_Row], count: int, results: list[str]) -> bytes:
    """The new cell goes under its name: a short row is filled up to it, and a long row goes on after it."""
    separator, lines = dialect.separator, []
    for (before, cell, after, further, short, ending, _), result in zip(rows, results, strict=True):
        row = before + cell + after + short
        if not dialect.splits and separator in cell and not _QUOTED.fullmatch(cell):
            row = cell = _quoted(cell)
        if further or separator in row or row.strip():
            plain = '"' not in row
            cells = row.count(separator) + 1 if plain else len(next(dialect.rows(row))[0])
            row += separator * (count - cells + 1) + dialect.written(result, cell)
        lines.append(row + further + ending)
    return "".join(lines).encode()


def _text(cell: str) -> str:
    if _simply_quoted(cell):
        return cell[1:-1]
    quoted = _QUOTED.fullmatch(cell)
    return quoted[2].replace('""', '"') if quoted else cell


def _simply_quoted(cell: str) -> bool:
    return cell.count('"') == 2 and cell[0] == '"' == cell[-1]


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _opens(text: str) -> bool:
    return text.lstrip(" ").startswith('"')


def _line_breaks(text: str) -> int:
    return text.count("\n") + ("\r" in text and text.count("\r") - text.count("\r\n"))


def _unclosed(name: str, line: int, limit: str = "") -> InputError:
    return InputError(
        f'{name}, line {line}: a cell opens with " and is not closed{limit}; inside quotes, write " as ""'
    )
