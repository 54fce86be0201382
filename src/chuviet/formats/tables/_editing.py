"""Telling a table's format, and running a function over the cells of some columns."""

import codecs
import io
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, Protocol, TypeAlias, cast

from chuviet._files import STDIN, content_suffix, name_of
from chuviet._parallel import BLOCK_BYTES, ordered_map, thread_count
from chuviet.errors import ChuvietWarning, InputError
from chuviet.formats.tables._csv import csv_batches
from chuviet.formats.tables._formulas import is_formula
from chuviet.formats.tables._json_rows import json_batches
from chuviet.formats.tables._kinds import CSV, JSON_LINES, XLSX, named_kind
from chuviet.formats.tables._table import Batch, Columns, LineBatch

_AnyBatch: TypeAlias = Batch | LineBatch

_MAX_GATHERED = 16
SAMPLE_ROWS = 200
_OFFICE_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*["}]')
# Half an emoji, which JSON and XLSX can hold and UTF-8 cannot, is set aside like a line break.
_BREAK = re.compile("([\r\n\ud800-\udfff])")


class RowEditor(Protocol):
    """Edits a table by whole rows, for a job in which a cell's header and neighbours count."""

    def context(self, header: Sequence[str], chosen: Sequence[int]) -> Sequence[int]:
        """Called first, as `Columns.context`."""

    def prepare(self, sample: list[list[str]]) -> None:
        """Called next, with the first cells of each column that is read."""

    def is_joined(self, source: int) -> bool:
        """As `Columns.is_joined`."""

    def edit(self, columns: list[list[str]], places: Iterable[str]) -> list[list[str]]:
        """The results of some rows, by column. Any thread may call it."""


def edited_table(
    source: Path, blocks: Iterator[bytes], columns: Columns, sheet: str | None, editor: "Editor"
) -> tuple[str, Iterator[bytes]]:
    """The table's format, and its new bytes. `blocks` are its lines, and stay unread if it is a workbook."""
    columns = editor.start(columns, name_of(source))
    if is_workbook(source):
        from chuviet.formats.tables.workbook._sheet import rewritten_workbook

        pieces = rewritten_workbook(source, columns, sheet, editor.pieces)
        next(pieces)  # a file that is no XLSX is refused now, before anything is said of the output
        return XLSX, pieces
    kind, batches = text_table(source, blocks, columns, as_lines=editor.takes_lines)
    if sheet is not None:
        raise InputError(f"--sheet is for XLSX, and {name_of(source)} is {kind}")
    editor.has_formulas = kind == CSV
    return kind, editor.pieces(batches)


class Editor:
    """Serves one table."""

    def __init__(
        self,
        function: Callable[[bytes], bytes],
        answers: Callable[[list[str]], Iterable[str]] | None,
        threads: int | None,
        waits: Callable[[], bool],
        rows: RowEditor | None = None,
    ) -> None:
        """`function` changes lines of UTF-8, unless there are `rows`, or `answers`, which gets cells whole.

        While `waits` holds, whoever feeds us wants the results so far.
        """
        self._function, self._answers, self._rows = function, answers, rows
        self._threads, self._waits = thread_count(threads), waits
        self.takes_lines = answers is None
        self.has_formulas = False
        """Whether the reader hands them out among the texts."""
        self._name, self._width = "", 1
        self._without_text: dict[int, str] = {}

    def start(self, columns: Columns, name: str) -> Columns:
        """What the reader is to look for."""
        self._name, self._without_text = name, dict(enumerate(columns.sources))
        columns = columns._replace(context=self._context)
        return columns._replace(is_joined=self._rows.is_joined) if self._rows else columns

    def _context(self, header: Sequence[str], chosen: Sequence[int]) -> Sequence[int]:
        context = self._rows.context(header, chosen) if self._rows else ()
        self._width = len(chosen) + len(context)
        return context

    def pieces(self, batches: Iterable[_AnyBatch]) -> Iterator[bytes]:
        groups = self._gathered(self._watched(self._sampled(iter(batches))))
        yield from ordered_map(self._edit, groups, self._threads, must_finish=lambda group: self._waits())
        for column in self._without_text.values():
            warnings.warn(f"{self._name}: the column {column!r} holds no text", ChuvietWarning, stacklevel=1)

    def _sampled(self, batches: Iterator[_AnyBatch]) -> Iterator[_AnyBatch]:
        if self._rows:
            held, cells = [], list[str]()
            for batch in batches:
                held.append(batch)
                cells += batch.texts
                if (
                    len(cells) >= SAMPLE_ROWS * self._width
                    or len(held) == SAMPLE_ROWS
                    or (cells and self._waits())
                ):
                    break
            self._rows.prepare(self._by_column(cells[: SAMPLE_ROWS * self._width]))
            yield from held
        yield from batches

    def _watched(self, batches: Iterable[_AnyBatch]) -> Iterator[_AnyBatch]:
        for batch in batches:
            if self._without_text:
                for column, cells in enumerate(self._by_column(batch.texts)):
                    if any(map(str.strip, cells)):
                        self._without_text.pop(column, None)
            yield batch

    def _by_column(self, cells: list[str]) -> list[list[str]]:
        return [cells[column :: self._width] for column in range(self._width)]

    def _gathered(self, batches: Iterable[_AnyBatch]) -> Iterator[list[_AnyBatch]]:
        """A wide table has little text in a block, and models are quicker on more at once."""
        group: list[_AnyBatch] = []
        size = 0
        for batch in batches:
            group.append(batch)
            size += len(batch.lines) if isinstance(batch, LineBatch) else sum(map(len, batch.texts))
            if size >= BLOCK_BYTES * 3 // 4 or len(group) == _MAX_GATHERED or self._waits():
                yield group
                group, size = [], 0
        yield group

    def _edit(self, group: list[_AnyBatch]) -> bytes:
        runs: Iterable[tuple[type, Any]] = groupby(group, type)
        return b"".join(
            (self._edit_lines if kind is LineBatch else self._edit_cells)(list(run)) for kind, run in runs
        )

    def _edit_lines(self, group: list[LineBatch]) -> bytes:
        lines = b"".join(batch.lines for batch in group)
        if self._rows:
            results = "\n".join([*self._edit_rows(lines.decode().split("\n")[:-1], group), ""]).encode()
        else:
            results = lines and self._function(lines)
        start, pieces = 0, []
        for batch in group:
            piece, start = batch.write(results, start)
            pieces.append(piece)
        return b"".join(pieces)

    def _edit_cells(self, group: list[Batch]) -> bytes:
        cells = list(chain.from_iterable(batch.texts for batch in group))
        results = iter(self._edit_rows(cells, group) if self._rows else around_blanks(self._results, cells))
        return b"".join(batch.write(list(islice(results, len(batch.texts)))) for batch in group)

    def _edit_rows(self, cells: list[str], group: Sequence[_AnyBatch]) -> list[str]:
        assert self._rows
        places = chain.from_iterable(batch.places() for batch in group)
        odd = [at for at, cell in enumerate(cells) if not cell[:1].isalnum()] if self.has_formulas else ()
        formulas = {at: cells[at] for at in odd if is_formula(cells[at])}
        for at in formulas:
            cells[at] = ""
        for column, results in enumerate(self._rows.edit(self._by_column(cells), places)):
            cells[column :: self._width] = results
        for at, formula in formulas.items():
            cells[at] = formula
        return cells

    def _results(self, texts: list[str]) -> list[str]:
        if self._answers:
            return list(self._answers(texts))
        joined = "".join(texts)
        if "\n" not in joined and "\r" not in joined:
            with suppress(UnicodeEncodeError):
                return self._lines(texts)
        cells = [_BREAK.split(text) for text in texts]
        lines = iter(self._lines([line for parts in cells for line in parts[::2]]))
        for parts in cells:
            parts[::2] = islice(lines, len(parts) // 2 + 1)
        return ["".join(parts) for parts in cells]

    def _lines(self, lines: list[str]) -> list[str]:
        return self._function("\n".join([*lines, ""]).encode()).decode().split("\n")[:-1]


def around_blanks(function: Callable[[list[str]], list[str]], cells: list[str]) -> list[str]:
    """A blank cell is a missing value, and stays one."""
    texts = list(filter(str.strip, cells))
    results = function(texts) if texts else []
    if len(texts) == len(cells):
        return results
    answers = iter(results)
    return [next(answers) if cell.strip() else cell for cell in cells]


def is_workbook(source: Path) -> bool:
    if source == STDIN:
        head = cast(io.BufferedReader, sys.stdin.buffer).peek(4) if sys.stdin else b""
        return head.startswith(_OFFICE_SIGNATURES)
    if named_kind(source) == XLSX:
        return True
    if not source.is_file():  # a pipe can be read only once
        return False
    with source.open("rb") as file:
        return file.read(4) in _OFFICE_SIGNATURES


def text_table(
    source: Path, blocks: Iterator[bytes], columns: Columns, *, as_lines: bool
) -> tuple[str, Iterator[_AnyBatch]]:
    head = bytearray()
    for block in blocks:
        head += block
        if block.strip(codecs.BOM_UTF8 + b" \t\r\n[{") or len(head) > BLOCK_BYTES:
            break
    blocks = chain([bytes(head)], blocks)
    if (named_kind(source) or (JSON_LINES if _JSON_START.match(head) else CSV)) == JSON_LINES:
        return JSON_LINES, json_batches(blocks, columns, name_of(source))
    separator = "\t" if content_suffix(source) == ".tsv" else ","
    return CSV, csv_batches(blocks, columns, name_of(source), separator, as_lines=as_lines)
