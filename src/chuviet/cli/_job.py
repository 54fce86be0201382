"""The input, output and table options that every text command has, and running a command with them."""

import codecs
import inspect
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import typer

from chuviet._files import STDIN, Kind, name_of
from chuviet.cli._common import Encoding, Input, Output, Texts, Threads, text_argument
from chuviet.cli._transform import ByLines, Streams
from chuviet.errors import ChuvietWarning, InputError
from chuviet.formats.tables._bom import ExcelWatch, with_bom
from chuviet.formats.tables._kinds import CSV, XLSX, named_kind

# A list, since a repeated option would otherwise silently drop all but its last value.
_Column = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Read a CSV, TSV, JSON Lines or XLSX table; change only this column."),
]
_Into = Annotated[str | None, typer.Option(metavar="NAME", help="Keep --column as it is, and add this one.")]
_Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of a workbook in which several have the column.")
]
_Format = Annotated[
    Literal["text"] | None,
    typer.Option(case_sensitive=False, help="Read plain lines, whatever the file's suffix says."),
]
_Bom = Annotated[
    bool | None,
    typer.Option(
        "--bom/--no-bom",
        help="Start with a byte order mark. By default, if the input does, or if Excel needs one in a .csv.",
        show_default=False,
    ),
]


class Job(NamedTuple):
    texts: Texts = None
    source: Input = None
    output: Output = None
    column: _Column = None
    into: _Into = None
    sheet: _Sheet = None
    format: _Format = None
    bom: _Bom = None
    encoding: Encoding = "utf-8"
    threads: Threads = None

    @property
    def on_terminal(self) -> bool:
        """Whether a person reads the results as lines, so that they may be coloured."""
        return not self.output and not self.column and sys.stdout.isatty()

    def run(self, function: Callable[[bytes], bytes], *, verbatim: bool = False) -> None:
        """Apply `function` to blocks of lines. With --column, they are the lines of a table's cells.

        What `by_lines` wraps gets each cell whole. A `verbatim` function edits the text and copies the rest,
        BOMs and line endings included, so its result may replace the input.
        """
        self._check_options()
        streams, watch = Streams(self.texts, self.source, self.output), ExcelWatch(self.encoding)
        is_table = bool(self.column or (self.source and named_kind(self.source) and not self.format))
        blocks = watch.read(streams.blocks(self.encoding, verbatim=verbatim or is_table))
        kind: Kind
        if is_table:
            kind, pieces = self._table(function, blocks, streams.waits)
        else:
            kind, pieces = "lines" if self.format else "text", streams.mapped(function, blocks, self.threads)
        if self.bom is not None:
            pieces = with_bom(pieces, self.bom)
        elif self.output and self.output.suffix.lower() == ".csv":
            pieces = watch.marked(pieces)
        streams.write(pieces, kind, edit=verbatim or self.into is not None)

    def _check_options(self) -> None:
        if not self.column:
            if self.into is not None or self.sheet is not None:
                raise InputError("--into and --sheet need --column")
        elif len(self.column) > 1:
            raise InputError("--column takes one column; run the command once for each")
        elif self.texts:
            raise InputError("--column reads a table from --input or standard input, not from TEXT")
        elif self.format:
            raise InputError("--format text reads plain lines, which have no --column; leave out one of them")

    def _table(
        self, function: Callable[[bytes], bytes], blocks: Iterator[bytes], waits: Callable[[], bool]
    ) -> tuple[Kind, Iterator[bytes]]:
        from chuviet.formats.tables._editing import Editor, edited_table
        from chuviet.formats.tables._table import Columns, folded

        source, column, into = self.source or STDIN, _typed(self.column and self.column[0]), _typed(self.into)
        if any(name is not None and not folded(name) for name in (column, into)):
            raise InputError("a column's name cannot be empty")
        answers = function.answers if isinstance(function, ByLines) else None
        editor = Editor(function, answers, self.threads, waits)
        kind, pieces = edited_table(source, blocks, Columns(column or "", into), _typed(self.sheet), editor)
        if column is None:
            try:
                any(pieces)  # the reader refuses, and lists the columns
            except InputError as error:
                other_way = "" if kind == XLSX else "; to read it as plain lines, add --format text"
                raise InputError(f"{error}{other_way}") from None
        self._check_output(source, kind)

        def checked() -> Iterator[bytes]:
            yield from pieces
            if not editor.saw_text:
                message = f"{name_of(source)}: the column {column!r} holds no text"
                warnings.warn(message, ChuvietWarning, stacklevel=1)

        if kind == CSV and codecs.lookup(self.encoding).name in ("utf-8-sig", "utf-16", "utf-32"):
            return "table", with_bom(checked(), True)  # decoding took it away, and Excel needs it
        return "workbook" if kind == XLSX else "table", checked()

    def _check_output(self, source: Path, kind: str) -> None:
        output = self.output
        if output and named_kind(output) not in (None, kind):
            raise InputError(f"the table is {kind} and stays so, which the name {output} does not say")
        if self.bom and kind != CSV:
            raise InputError(f"--bom is for CSV, TSV and plain text, and {name_of(source)} is {kind}")
        if output and named_kind(source) == named_kind(output) == XLSX:
            if output.suffix.lower() != source.suffix.lower():  # Excel would refuse to open it
                raise InputError(f"the workbook keeps its format, so {output} must end in {source.suffix}")
        elif kind == XLSX and output in (None, STDIN) and sys.stdout.isatty():
            raise InputError("a workbook cannot be shown on a terminal; name a file with --output")


def text_command(command: Callable[..., None]) -> Callable[..., None]:
    """Give `command` the fields of a Job as options. It gets them as its first argument."""
    shared = inspect.signature(Job).parameters
    _, *own = inspect.signature(command).parameters.values()
    texts, source, output, *rest = shared.values()
    parameters = [texts, source, output, *own, *rest]

    @wraps(command)
    def with_job(**options: Any) -> None:
        command(Job(**{name: options.pop(name) for name in shared}), **options)

    with_job.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_job.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_job


def listed_phrases(files: list[Path] | None) -> list[str]:
    """Those of every file, as --phrases and --words repeat."""
    from chuviet.tasks._phrases import read_phrases

    return [phrase for file in files or () for phrase in read_phrases(file)]


def _typed(argument: str | list[str] | None) -> str | None:
    return text_argument(argument).decode() if isinstance(argument, str) else None
