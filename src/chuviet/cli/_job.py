"""The input, output and table options that every text command has, and running a command with them."""

import inspect
import sys
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import typer

from chuviet._files import STDIN
from chuviet.cli._common import Encoding, Input, Output, Texts, Threads, text_argument
from chuviet.cli._process import say
from chuviet.cli._transform import ByLines, Streams
from chuviet.errors import InputError
from chuviet.formats._file_job import FileJob, FileOptions, Task
from chuviet.formats.documents._kinds import Format, named_format

# A list, since a repeated option would otherwise silently drop all but its last value.
_Column = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Change only this column, or path of keys in JSON. It repeats."),
]
_Into = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Keep a --column as it is, and add this one. One for each."),
]
_Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of a workbook in which several have the column.")
]
_Format = Annotated[
    Format | None,
    typer.Option(case_sensitive=False, help="Read this kind of file, whatever its suffix says."),
]
_Wrapped = Annotated[
    bool, typer.Option("--wrapped", help="Read plain text by paragraph, and keep its line breaks.")
]
_LineFormat = Annotated[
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
    wrapped: _Wrapped = False
    bom: _Bom = None
    encoding: Encoding = "utf-8"
    threads: Threads = None

    @property
    def on_terminal(self) -> bool:
        """Whether a person reads the results as lines, so that they may be coloured."""
        is_document = self.wrapped or (self.format or named_format(self.source or STDIN) or "text") != "text"
        return not (self.output or self.column or is_document) and sys.stdout.isatty()

    def run(
        self,
        function: Callable[[bytes], bytes],
        *,
        verbatim: bool = False,
        documents: bool = True,
        converts: bool = False,
    ) -> None:
        """Apply `function` to blocks of lines, which may be a table's cells or a document's paragraphs.

        What `by_lines` wraps gets each cell whole. A `verbatim` function edits the text and copies the rest,
        BOMs and line endings included, so its result may replace the input, and stand in `documents`.
        """
        answers = function.answers if isinstance(function, ByLines) else None
        self.run_task(Task(function, verbatim, verbatim and documents, answers, converts=converts))

    def run_task(self, task: Task) -> None:
        options = FileOptions(
            _typed(self.column), _typed(self.into), self.sheet and text_argument(self.sheet).decode(),
            self.format, self.wrapped, self.bom, self.encoding, self.threads,
        )  # fmt: skip
        options.check()
        if self.column and self.texts:
            raise InputError("--column reads a table from --input or standard input, not from TEXT")
        streams = Streams(self.texts, self.source, self.output)
        if self.source and self.source != STDIN and self.source.is_dir():
            _run_on_folder(task, options, self.source, self.output)
            return
        job = FileJob(
            task, options, self.source or STDIN, self.output, lines=streams.lines(), waits=streams.waits
        )
        kind, pieces = job.result()
        if kind in ("workbook", "document") and self.output in (None, STDIN) and sys.stdout.isatty():
            raise InputError(f"a {kind} cannot be shown on a terminal; name a file with --output")
        streams.write(pieces, kind, edit=job.is_edit)


def _run_on_folder(task: Task, options: FileOptions, source: Path, output: Path | None) -> None:
    from chuviet.formats._folder_job import edit_folder

    if output is None or output == STDIN:
        raise InputError(f"{source} is a folder; name a folder for the results with --output")
    report = edit_folder(task, options, source, output, progress=True)
    for line in report.skipped:
        say(f"chuviet: skipped {line}")
    for line in report.refused:
        say(f"chuviet: error: {line}")
    if report.refused or not report.written:
        raise InputError(report.summary())
    say(f"chuviet: {report.summary()}")


def text_command(command: Callable[..., None], *, documents: bool = True) -> Callable[..., None]:
    """Give `command` the fields of a Job as options. It gets them as its first argument."""
    shared = dict(inspect.signature(Job).parameters)
    if not documents:
        del shared["wrapped"]
        shared["format"] = shared["format"].replace(annotation=_LineFormat)
    _, *own = inspect.signature(command).parameters.values()
    texts, source, output, *rest = shared.values()
    parameters = [texts, source, output, *own, *rest]

    @wraps(command)
    def with_job(**options: Any) -> None:
        command(Job(**{name: options.pop(name) for name in shared}), **options)

    with_job.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_job.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_job


# For a command whose answers cannot stand in a document.
line_command = partial(text_command, documents=False)


def listed_phrases(files: list[Path] | None) -> list[str]:
    """Those of every file, as --phrases and --words repeat."""
    from chuviet.tasks._phrases import read_phrases

    return [phrase for file in files or () for phrase in read_phrases(file)]


def _typed(arguments: list[str] | None) -> list[str]:
    return [text_argument(argument).decode() for argument in arguments or ()]
