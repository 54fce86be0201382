"""--column: a text command over the cells of a table."""

import codecs
import io
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, TypeAlias, cast

from chuviet._files import STDIN, content_suffix, name_of, read_blocks
from chuviet._parallel import ordered_map, thread_count
from chuviet.cli._common import input_waits, open_output, text_argument
from chuviet.errors import ChuvietWarning, InputError
from chuviet.formats.tables._csv import csv_batches
from chuviet.formats.tables._json_rows import json_batches
from chuviet.formats.tables._table import Batch, Columns, LineBatch, folded

_AnyBatch: TypeAlias = Batch | LineBatch
_Answers: TypeAlias = Callable[[list[str]], Iterable[str]]

_BLOCK_BYTES = 1 << 16
_MAX_GATHERED = 16
_CSV, _JSON, _XLSX = "CSV or TSV", "JSON Lines", "XLSX"
_KINDS = {
    **dict.fromkeys((".csv", ".tsv"), _CSV),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), _JSON),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), _XLSX),
}
_OFFICE_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*["}]')
# Half an emoji, which JSON and XLSX can hold and UTF-8 cannot, is set aside like a line break.
_BREAK = re.compile("([\r\n\ud800-\udfff])")


def transform_table(
    function: Callable[[bytes], bytes],
    source: Path,
    output: Path | None,
    encoding: str,
    threads: int | None,
    column: str,
    into: str | None,
    sheet: str | None,
    answers: _Answers | None = None,
) -> None:
    column, into, sheet = text_argument(column).decode(), _typed(into), _typed(sheet)
    if not folded(column) or not (into is None or folded(into)):
        raise InputError("a column's name cannot be empty")
    columns, name = Columns(column, into), name_of(source)
    if _is_workbook(source):
        from chuviet.formats.tables._xlsx import rewrite_workbook

        _check_workbook_output(source, output)
        editor = _Editor(function, answers, threads, lambda: False)
        with open_output(output) as file:
            rewrite_workbook(source, file, columns, sheet, editor.pieces)
    else:
        kind, batches = _text_table(source, encoding, columns, as_lines=not answers)
        if sheet is not None:
            raise InputError(f"--sheet is for XLSX, and {name} is {kind}")
        _check_output(output, kind)
        editor = _Editor(function, answers, threads, lambda: source == STDIN and input_waits())
        with open_output(output) as file:
            for piece in editor.pieces(batches):
                file.write(piece)
                if source == STDIN and not output:
                    file.flush()
    if not editor.saw_text:
        warnings.warn(f"{name}: the column {column!r} holds no text", ChuvietWarning, stacklevel=1)


class _Editor:
    def __init__(
        self,
        function: Callable[[bytes], bytes],
        answers: _Answers | None,
        threads: int | None,
        waits: Callable[[], bool],
    ):
        self._function, self._threads, self._waits = function, thread_count(threads), waits
        self._answers = answers
        self.saw_text = False

    def pieces(self, batches: Iterable[_AnyBatch]) -> Iterator[bytes]:
        groups = self._gathered(batches)
        return ordered_map(self._edit, groups, self._threads, must_finish=lambda group: self._waits())

    def _gathered(self, batches: Iterable[_AnyBatch]) -> Iterator[list[_AnyBatch]]:
        """A wide table has little text in a block, and models are quicker on more at once."""
        group: list[_AnyBatch] = []
        size = 0
        for batch in batches:
            group.append(batch)
            size += len(batch.lines) if isinstance(batch, LineBatch) else sum(map(len, batch.texts))
            if size >= _BLOCK_BYTES * 3 // 4 or len(group) == _MAX_GATHERED or self._waits():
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
        if lines:
            self.saw_text = True
        results, start, pieces = lines and self._function(lines), 0, []
        for batch in group:
            piece, start = batch.write(results, start)
            pieces.append(piece)
        return b"".join(pieces)

    def _edit_cells(self, group: list[Batch]) -> bytes:
        """A blank cell is a missing value, and stays one."""
        cells = list(chain.from_iterable(batch.texts for batch in group))
        texts = list(filter(str.strip, cells))
        if texts:
            self.saw_text = True
        results = answers = iter(self._results(texts) if texts else ())
        if len(texts) < len(cells):
            results = (next(answers) if cell.strip() else cell for cell in cells)
        return b"".join(batch.write(list(islice(results, len(batch.texts)))) for batch in group)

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


def _typed(argument: str | None) -> str | None:
    return argument and text_argument(argument).decode()


def _is_workbook(source: Path) -> bool:
    if source == STDIN:
        head = cast(io.BufferedReader, sys.stdin.buffer).peek(4) if sys.stdin else b""
        return head.startswith(_OFFICE_SIGNATURES)
    if _KINDS.get(content_suffix(source)) == _XLSX:
        return True
    if not source.is_file():  # a pipe can be read only once
        return False
    with source.open("rb") as file:
        return file.read(4) in _OFFICE_SIGNATURES


def _text_table(
    source: Path, encoding: str, columns: Columns, *, as_lines: bool
) -> tuple[str, Iterator[_AnyBatch]]:
    blocks = read_blocks(source, encoding, size=_BLOCK_BYTES, verbatim=True)
    head = bytearray()
    for block in blocks:
        head += block
        if block.strip(codecs.BOM_UTF8 + b" \t\r\n[{") or len(head) > _BLOCK_BYTES:
            break
    suffix = content_suffix(source)
    if _KINDS.get(suffix, _JSON if _JSON_START.match(head) else _CSV) == _JSON:
        return _JSON, json_batches(chain([bytes(head)], blocks), columns, name_of(source))
    if codecs.lookup(encoding).name in ("utf-8-sig", "utf-16", "utf-32"):
        head[:0] = codecs.BOM_UTF8  # decoding took it away, and Excel needs it
    separator = "\t" if suffix == ".tsv" else ","
    return _CSV, csv_batches(
        chain([bytes(head)], blocks), columns, name_of(source), separator, as_lines=as_lines
    )


def _check_output(output: Path | None, kind: str) -> None:
    if output and _KINDS.get(content_suffix(output), kind) != kind:
        raise InputError(f"the table is {kind} and stays so, which the name {output} does not say")


def _check_workbook_output(source: Path, output: Path | None) -> None:
    _check_output(output, _XLSX)
    if output and _KINDS.get(source.suffix.lower()) == _KINDS.get(output.suffix.lower()) == _XLSX:
        if output.suffix.lower() != source.suffix.lower():  # Excel would refuse to open it
            raise InputError(f"the workbook keeps its format, so {output} must end in {source.suffix}")
    elif output in (None, STDIN) and sys.stdout.isatty():
        raise InputError("a workbook cannot be shown on a terminal; name a file with --output")
