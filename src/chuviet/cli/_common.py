"""What commands share: options, input and output."""

import json
import math
import os
import re
import select
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, Any, BinaryIO, TypeVar

import typer

from chuviet._files import STDIN, atomic_stream, names_a_file, read_blocks, split_lines
from chuviet._parallel import ordered_map, thread_count
from chuviet.errors import ChuvietWarning, InputError

_Number = TypeVar("_Number", int, float)
_BLOCK_BYTES = 1 << 16
_LIST_OPTIONS = ("--prune", "--weights", "--orders", "--counts")

Texts = Annotated[
    list[str] | None, typer.Argument(metavar="[TEXT]...", help="Each is one line.", show_default=False)
]
Input = Annotated[Path | None, typer.Option("--input", "-i", help="Read this file, not standard input.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write this file, atomically.")]
Encoding = Annotated[str, typer.Option(help="Of the input. Output is always UTF-8.")]
Threads = Annotated[int | None, typer.Option(help="By default, one for each core.")]
Json = Annotated[bool, typer.Option("--json", help="Answer in JSON, an object a line.")]
# A list, since a repeated option would otherwise silently drop all but its last value.
Column = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Read a CSV, TSV, JSON Lines or XLSX table; change only this column."),
]
Into = Annotated[str | None, typer.Option(metavar="NAME", help="Keep --column as it is, and add this one.")]
Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="Of a workbook. By default, the first with the column.")
]


def new_group(description: str, *, completion: bool = False) -> typer.Typer:
    return typer.Typer(
        help=description,
        no_args_is_help=True,
        add_completion=completion,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def join_lists(arguments: list[str]) -> list[str]:
    """Turn `--prune 0 1 2`, as KenLM takes it, into `--prune 0,1,2`: an option has only one value here."""
    joined: list[str] = []
    for argument in arguments:
        in_list = len(joined) > 1 and joined[-2] in _LIST_OPTIONS and "--" not in joined
        if in_list and re.fullmatch(r"\d*\.?\d+,?", argument):
            joined[-1] += f",{argument}"
        else:
            joined.append(argument)
    return joined


def numbers(text: str | None, kind: Callable[[str], _Number], option: str) -> list[_Number]:
    try:
        return [kind(item) for item in (text or "").replace(",", " ").split()]
    except ValueError:
        raise InputError(f"{option} takes {'whole ' * (kind is int)}numbers, not {text!r}") from None


def text_argument(text: str) -> bytes:
    """The bytes that were typed, whatever the locale says."""
    try:
        return os.fsencode(text).decode().encode()
    except UnicodeError:
        raise InputError("an argument is not valid UTF-8") from None


def open_output(path: Path | None) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdout.buffer) if path in (None, STDIN) else atomic_stream(path or STDIN)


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
        from chuviet.cli._tables import transform_table

        transform_table(function, source or STDIN, output, encoding, threads, column[0], into, sheet)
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


def input_waits() -> bool:
    """Whoever feeds us may be waiting for our answers before sending more."""
    return not select.select([sys.stdin], [], [], 0)[0]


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


def to_json(value: Any) -> str:
    """Strict JSON on one line. It has no infinity, so that becomes null."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    except ValueError:
        text = json.dumps(_finite(value), ensure_ascii=False)
    # Some readers break lines at these too.
    return text.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def aligned(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """A table's lines: the first column to the left, and the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for first, *rest in cells:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()
