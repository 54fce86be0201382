"""Changing one column of CSV or TSV. The csv module would forget how the other cells were written."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from chuviet._native import CsvColumn
from chuviet.errors import InputError
from chuviet.formats.tables._csv_dialect import Dialect, cell_text, is_quoted, quoted, settled_quoting
from chuviet.formats.tables._csv_rows import (
    MAX_ROW_CHARACTERS,
    ROW_PARTS,
    Row,
    RowReader,
    Rows,
    line_breaks,
    unclosed,
)
from chuviet.formats.tables._header import (
    HEADER_ROWS,
    find_header,
    likely_header,
    refuse_sub_columns,
)
from chuviet.formats.tables._table import Batch, Columns, LineBatch, find_column, missing_column

_SEPARATORS = ",;\t|"
_PREAMBLE = re.compile(r'\ufeff*(?:"?sep=([^\w\r\n"])"?[,;\t]*(?:\r\n|\n|\r))?', re.IGNORECASE)


class _Header(NamedTuple):
    dialect: Dialect
    cells: list[str]
    start: int
    among_data: bool


def csv_batches(
    blocks: Iterator[bytes], columns: Columns, name: str, usual_separator: str, *, as_lines: bool
) -> Iterator[Batch | LineBatch]:
    """`blocks` hold whole lines. A table of one column is taken to have the `usual_separator`.

    With `as_lines`, blocks of ordinary rows come as a `LineBatch`.
    """
    head = _head(block.decode() for block in blocks)
    preamble = _PREAMBLE.match(head)
    assert preamble
    head, line = head[preamble.end() :], 1 + line_breaks(preamble[0])
    separators = preamble[1] or "".join(dict.fromkeys(usual_separator + _SEPARATORS))
    dialect, cells, start, _ = _find_header(head, separators, columns, name, line)
    if len(cells) == 1 and not preamble[1]:
        dialect = Dialect(usual_separator, splits=False)
    else:
        dialect = settled_quoting(dialect, head[start:], 10 * HEADER_ROWS)
    line += line_breaks(head[:start])
    names, place = list(map(cell_text, cells)), f"{name}, line {line}"
    index = find_column(names, columns, place)
    for under, _ in islice(dialect.rows(head[start:]), 1, 2):
        refuse_sub_columns(names, list(map(cell_text, under[: len(names)])), index, place)

    header = dialect.separator.join(cells)
    above = preamble[0] + head[:start] + header
    if columns.into is not None:
        above += dialect.separator + dialect.added(columns.into, cells[index])
    yield Batch([], lambda results: above.encode())

    # The header's line ending is read as an empty row.
    body = chain([head[start + len(header) :].encode()], blocks)
    in_place = columns.into is None
    reader = RowReader(dialect, cells, index, name, line + line_breaks(header), in_place=in_place)
    for rows in reader.read(body, as_lines=as_lines and len(cells) > 1 and dialect.separator.isascii()):
        if isinstance(rows, CsvColumn):
            yield LineBatch(rows.lines(), partial(_write_lines, dialect, rows, not in_place))
        elif in_place:
            sought = [text for text, _ in rows.sought]
            yield Batch(rows.texts + sought, partial(_replace, dialect, rows))
        else:
            yield Batch(rows.texts, partial(_add, dialect, rows.rows, len(cells)))


def _head(pieces: Iterator[str]) -> str:
    """Enough to hold the header, however the input was cut into blocks."""
    head: list[str] = []
    lines = size = 0
    for piece in pieces:
        head.append(piece)
        lines, size = lines + line_breaks(piece), size + len(piece)
        if lines > 10 * HEADER_ROWS or size > MAX_ROW_CHARACTERS:
            break
    return "".join(head)


def _find_header(head: str, separators: str, columns: Columns, name: str, line: int) -> _Header:
    """The separator is the one that sets the column's name apart."""
    samples = {dialect: list(islice(dialect.rows(head), HEADER_ROWS)) for dialect in map(Dialect, separators)}
    tables = {
        dialect: [list(map(cell_text, cells)) for cells, _ in rows] for dialect, rows in samples.items()
    }
    found = []
    for dialect, table in tables.items():
        if header := find_header(table, columns.source):
            found.append(_Header(dialect, *samples[dialect][header.row], header.among_data))
    # `--column a,b` must not take the header `a,b` for one name.
    split = {start for rows in samples.values() for cells, start in rows if len(cells) > 1}
    found = [header for header in found if len(header.cells) > 1 or header.start not in split]
    if found:
        return max(found, key=lambda header: (len(header.cells) > 1, not header.among_data, -header.start))
    dialect = max(tables, key=lambda dialect: _regularity(tables[dialect]))
    if not _regularity(tables[dialect]):
        dialect = next(iter(tables))
    if len(tables[dialect]) < HEADER_ROWS and (quote := dialect.open_quote(head)) is not None:
        raise unclosed(name, line + line_breaks(head[:quote]))
    raise missing_column(likely_header(tables[dialect]), columns, name)


def _regularity(table: list[list[str]]) -> tuple[int, int] | tuple[()]:
    """How many rows have the commonest number of cells above one, and that number."""
    counts = Counter(len(row) for row in table if len(row) > 1 and "".join(row).strip())
    return max(((count, cells) for cells, count in counts.items()), default=())


def _write_lines(
    dialect: Dialect, column: CsvColumn, add: bool, results: bytes, start: int
) -> tuple[bytes, int]:
    return column.write(results, start, add, dialect.added if add else dialect.replaced)


def _replace(dialect: Dialect, rows: Rows, results: list[str]) -> bytes:
    for (text, place), result in zip(rows.sought, results[len(rows.texts) :], strict=True):
        if result.lower() != text.lower():
            raise InputError(
                f"{place}: a formula looks for {text[:60]!r} in the column, and would not find it once it "
                "changed; put the results in a new column with --into"
            )
    replaced = dialect.replaced
    parts = list(chain.from_iterable(rows.rows))
    parts[1::ROW_PARTS] = [
        cell if result == text else replaced(result, cell)
        for cell, text, result in zip(parts[1::ROW_PARTS], rows.texts, results, strict=False)
    ]
    return "".join(parts).encode()


def _add(dialect: Dialect, rows: list[Row], count: int, results: list[str]) -> bytes:
    """The new cell goes under its name: a short row is filled up to it, and a long row goes on after it."""
    separator, lines = dialect.separator, []
    for (before, cell, after, further, short, ending, _), result in zip(rows, results, strict=True):
        row = before + cell + after + short
        if not dialect.splits and separator in cell and not is_quoted(cell):
            row = cell = quoted(cell)
        if further or separator in row or row.strip():
            plain = '"' not in row
            cells = row.count(separator) + 1 if plain else len(next(dialect.rows(row))[0])
            row += separator * (count - cells + 1) + dialect.added(result, cell)
        lines.append(row + further + ending)
    return "".join(lines).encode()
