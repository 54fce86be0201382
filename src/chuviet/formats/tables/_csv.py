"""Changing columns of CSV or TSV. The csv module would forget how the other cells were written."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

from chuviet._native import CsvColumn
from chuviet.errors import InputError
from chuviet.formats.tables._csv_dialect import Dialect, cell_text, is_quoted, quoted, settled_quoting
from chuviet.formats.tables._csv_rows import (
    ENDED,
    FURTHER,
    MAX_ROW_CHARACTERS,
    OrdinaryRows,
    Row,
    RowReader,
    Rows,
    line_breaks,
    unclosed,
)
from chuviet.formats.tables._header import (
    HEADER_ROWS,
    find_header,
    is_one_column,
    lacking,
    likely_header,
    numbered_names,
    refuse_sub_columns,
)
from chuviet.formats.tables._table import Batch, Columns, LineBatch, find_columns, missing_column, numbered

_Table: TypeAlias = list[list[str]]

_SEPARATORS = ",;\t|"
_PREAMBLE = re.compile(r'\ufeff*(?:"?sep=([^\w\r\n"])"?[,;\t]*(?:\r\n|\n|\r))?', re.IGNORECASE)


class _Header(NamedTuple):
    dialect: Dialect
    cells: list[str]
    start: int
    among_data: bool
    names: Sequence[str]


def csv_batches(
    blocks: Iterator[bytes], columns: Columns, name: str, usual_separator: str, *, as_lines: bool
) -> Iterator[Batch | LineBatch]:
    """`blocks` hold whole lines. A table of one column is taken to have the `usual_separator`.

    With `as_lines`, blocks of ordinary rows come as a `LineBatch`.
    """
    preamble, head, separators = _opening(blocks, usual_separator)
    line = 1 + line_breaks(preamble[0])
    if columns.headless:
        dialect, first_rows = _without_header(head, separators, usual_separator)
        cells, start, header = numbered_names(first_rows), 0, ""
        names: Sequence[str] = cells
    else:
        dialect, cells, start, _, names = _find_header(head, separators, columns, name, line)
        header = dialect.separator.join(cells)
    if len(cells) == 1 and not preamble[1]:
        dialect = Dialect(usual_separator, splits=False)
    else:
        dialect = settled_quoting(dialect, head[start:], 10 * HEADER_ROWS)
    line += line_breaks(head[:start])
    names, place = names[: len(cells)], f"{name}, line {line}"
    indexes, count = find_columns(names, columns, place), len(columns.sources)
    for under, _ in islice(dialect.rows(head[start:]), 1, 2):
        for index in indexes[:count]:
            refuse_sub_columns(names, list(map(cell_text, under[: len(names)])), index, place)

    above = preamble[0] + head[:start] + header
    for new, index in zip(columns.into if header else (), indexes, strict=False):
        above += dialect.separator + dialect.added(new, cells[index])
    yield Batch([], lambda results: above.encode())

    # The header's line ending is read as an empty row.
    body = chain([head[start + len(header) :].encode()], blocks)
    reader = RowReader(dialect, cells, indexes, columns, name, line + line_breaks(header))
    for rows in reader.read(body, as_lines=as_lines and len(cells) > 1 and dialect.separator.isascii()):
        if isinstance(rows, OrdinaryRows):
            write = partial(_write_lines, dialect, rows.cells, count, bool(columns.into))
            yield LineBatch(rows.cells.lines(), write, partial(numbered, "line", rows.lines))
        elif columns.into:
            add = partial(_add, dialect, rows.rows, reader.parts, count, len(cells))
            yield Batch(rows.texts, add, partial(_places, rows))
        else:
            # What a formula looks for is edited as a row of its own, to see whether it would change.
            sought = [text * (at == column) for text, column, _ in rows.sought for at in range(len(indexes))]
            replace = partial(_replace, dialect, rows, reader.parts, columns)
            yield Batch(rows.texts + sought, replace, partial(_places, rows))


def csv_first_rows(blocks: Iterator[bytes], usual_separator: str, count: int) -> tuple[_Table, _Table]:
    """With no column's name to tell the separator by: as a table with a header, and as one without."""
    _, head, separators = _opening(blocks, usual_separator)
    tables = {dialect: _table(dialect, head, count) for dialect in map(Dialect, separators)}
    rows = tables[_most_regular(tables)]
    if is_one_column(rows):
        rows = _table(Dialect(usual_separator, splits=False), head, count)
    return rows, _table(_without_header(head, separators, usual_separator)[0], head, count)


def _table(dialect: Dialect, head: str, count: int) -> _Table:
    return [list(map(cell_text, cells)) for cells, _ in islice(dialect.rows(head), count)]


def _without_header(head: str, separators: str, usual_separator: str) -> tuple[Dialect, _Table]:
    """With its first rows. It has one column if few rows are split, or if a space follows as in prose."""
    tables = {dialect: _table(dialect, head, HEADER_ROWS) for dialect in map(Dialect, separators)}
    dialect = _most_regular(tables)
    rows = [row for row in tables[dialect] if "".join(row).strip()]
    if 2 * sum(len(row) > 1 and not row[1].startswith(" ") for row in rows) <= len(rows):
        dialect = Dialect(usual_separator, splits=False)
    return dialect, _table(dialect, head, HEADER_ROWS)


def _opening(blocks: Iterator[bytes], usual_separator: str) -> tuple[re.Match[str], str, str]:
    """Any BOM and `sep=` line, the first rows after them, and the separators that those may have."""
    head = _head(block.decode() for block in blocks)
    preamble = _PREAMBLE.match(head)
    assert preamble
    separators = preamble[1] or "".join(dict.fromkeys(usual_separator + _SEPARATORS))
    return preamble, head[preamble.end() :], separators


def _places(rows: Rows) -> Iterator[str]:
    yield from numbered("line", islice(rows.lines(), len(rows.rows)))
    yield from (place.rpartition(", ")[2] for _, _, place in rows.sought)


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
    """The separator is the one that sets the columns' names apart."""
    samples = {dialect: list(islice(dialect.rows(head), HEADER_ROWS)) for dialect in map(Dialect, separators)}
    tables = {
        dialect: [list(map(cell_text, cells)) for cells, _ in rows] for dialect, rows in samples.items()
    }
    found = []
    for dialect, table in tables.items():
        if header := find_header(table, columns.sources):
            found.append(_Header(dialect, *samples[dialect][header.row], header.among_data, header.names))
    # `--column a,b` must not take the header `a,b` for one name.
    split = {start for rows in samples.values() for cells, start in rows if len(cells) > 1}
    found = [header for header in found if len(header.cells) > 1 or header.start not in split]
    if found:
        return min(
            found,
            key=lambda header: (
                len(header.cells) == 1,
                len(lacking(header.names, columns.sources)),
                header.among_data,
                header.start,
            ),
        )
    dialect = _most_regular(tables)
    if len(tables[dialect]) < HEADER_ROWS and (quote := dialect.open_quote(head)) is not None:
        raise unclosed(name, line + line_breaks(head[:quote]))
    raise missing_column(likely_header(tables[dialect]), next(iter(columns.sources), ""), name)


def _most_regular(tables: dict[Dialect, list[list[str]]]) -> Dialect:
    """The first, if none splits a row."""
    return max(tables, key=lambda dialect: _regularity(tables[dialect]))


def _regularity(table: list[list[str]]) -> tuple[int, int] | tuple[()]:
    """How many rows have the commonest number of cells above one, and that number."""
    counts = Counter(len(row) for row in table if len(row) > 1 and "".join(row).strip())
    return max(((count, cells) for cells, count in counts.items()), default=())


def _write_lines(
    dialect: Dialect, cells: CsvColumn, count: int, add: bool, results: bytes, start: int
) -> tuple[bytes, int]:
    return cells.write(results, start, count, add, dialect.added if add else dialect.replaced)


def _replace(dialect: Dialect, rows: Rows, parts: list[int], columns: Columns, results: list[str]) -> bytes:
    width = len(parts)
    for number, (text, column, place) in enumerate(rows.sought, len(rows.rows)):
        # Beside other cells, a bare word may gain marks that it does not gain alone.
        may_change = columns.is_joined(column) and text.isascii() and any(map(str.isalpha, text))
        if may_change or results[number * width + column].lower() != text.lower():
            raise InputError(
                f"{place}: a formula looks for {text[:60]!r} in the column, and would not find it once it "
                "changed; put the results in a new column with --into"
            )
    replaced, step = dialect.replaced, 2 * width + 4
    written = list(chain.from_iterable(rows.rows))
    for column, part in enumerate(parts[: len(columns.sources)]):
        changes = zip(written[part::step], rows.texts[column::width], results[column::width], strict=False)
        written[part::step] = [
            cell if result == text else replaced(result, cell) for cell, text, result in changes
        ]
    return "".join(written).encode()


def _add(
    dialect: Dialect, rows: list[Row], parts: list[int], count: int, named: int, results: list[str]
) -> bytes:
    """New cells go under their names: a short row is filled up to them, and a long row goes on after them."""
    separator, width, lines = dialect.separator, len(parts), []
    for number, row in enumerate(rows):
        line, models = "".join(row[:FURTHER]), [row[part] for part in parts[:count]]
        if not dialect.splits and separator in line and not is_quoted(line):
            line = models[0] = quoted(line)
        if row[FURTHER] or separator in line or line.strip():
            cells = line.count(separator) + 1 if '"' not in line else len(next(dialect.rows(line))[0])
            added = map(dialect.added, results[number * width : (number + 1) * width], models)
            line += separator * (named - cells + 1) + separator.join(added)
        lines.append(line + row[FURTHER] + row[ENDED])
    return "".join(lines).encode()
