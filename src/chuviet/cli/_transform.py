"""Running a text command over arguments, lines or a table's column."""

import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

import typer

from chuviet._files import STDIN, names_a_file, read_blocks, split_lines
from chuviet._parallel import ordered_map, thread_count
from chuviet.cli._common import input_waits, open_output, text_argument
from chuviet.errors import ChuvietWarning, InputError

_BLOCK_BYTES = 1 << 16

# A list, since a repeated option would otherwise silently drop all but its last value.
Column = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Read a CSV, TSV, JSON Lines or XLSX table; change only this column."),
]
Into = Annotated[str | None, typer.Option(metavar="NAME", help="Keep --column as it is, and add this one.")]
Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of a workbook. By default, the first with the column.")
]


def transform(
    function: Callable[[bytes], bytes],
    texts: list[str] | None,
    source: Path | None,
    output: Path | None,
    encoding: str,
    threads: int | None,
    *,
    verbatim: bool = False,
    column: list[str] | None = None,
    into: str | None = None,
    sheet: str | None = None,
) -> None:
    """Stream blocks of whole lines through `function`, on several threads and in order.

    With `column`, the lines are those of a table's cells. What `by_lines` wraps gets each cell whole.
    """
    if texts and source:
        raise InputError("give TEXT or --input, not both")
    if column:
        if len(column) > 1:
            raise InputError("--column takes one column; run the command once for each")
        if texts:
            raise InputError("--column reads a table from --input or standard input, not from TEXT")
        from chuviet.formats.tables._editing import transform_table

        answers = function.answers if isinstance(function, ByLines) else None
        transform_table(function, source or STDIN, output, encoding, threads, column[0], into, sheet, answers)
        return
    if into is not None or sheet is not None:
        raise InputError("--into and --sheet need --column")
    if source and source.suffix.lower() in (".xlsx", ".xlsm"):
        raise InputError(f"{source} is a workbook; name the column to read with --column")
    blocks: Iterable[bytes]
    if texts:
        if texts[0] == "-" or names_a_file(texts[0]):
            warnings.warn(
                f"{texts[0]} is taken as text; to read a file, use -i", ChuvietWarning, stacklevel=1
            )
        blocks = [b"".join(text_argument(text) + b"\n" for text in texts)]
    else:
        blocks = read_blocks(source or STDIN, encoding, size=_BLOCK_BYTES, verbatim=verbatim)
    piped = not texts and source in (None, STDIN)

    def must_finish(block: bytes) -> bool:
        return piped and input_waits()

    with open_output(output) as file:
        for result in ordered_map(function, blocks, thread_count(threads), must_finish=must_finish):
            file.write(result)
            if piped and not output:
                file.flush()


class ByLines:
    def __init__(self, answers: Callable[[list[str]], Iterable[str]]) -> None:
        self.answers = answers

    def __call__(self, block: bytes) -> bytes:
        return "".join(answer + "\n" for answer in self.answers(split_lines(block.decode()))).encode()


def by_lines(answers: Callable[[list[str]], Iterable[str]]) -> Callable[[bytes], bytes]:
    """For a model that is quicker on many lines at once. It gives one answer for each."""
    return ByLines(answers)


def by_line(answer: Callable[[str], str]) -> Callable[[bytes], bytes]:
    return ByLines(lambda lines: map(answer, lines))
