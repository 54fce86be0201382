"""What commands share: options, input and output."""

import json
import math
import os
import re
import select
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, Any, BinaryIO, TypeVar

import typer

from chuviet._files import STDIN, atomic_stream
from chuviet.errors import InputError

_Number = TypeVar("_Number", int, float)
_LIST_OPTIONS = ("--prune", "--weights", "--orders", "--counts")

Texts = Annotated[
    list[str] | None, typer.Argument(metavar="[TEXT]...", help="Each is one line.", show_default=False)
]
Input = Annotated[Path | None, typer.Option("--input", "-i", help="Read this file, not standard input.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="Write this file, atomically.")]
Encoding = Annotated[str, typer.Option(help="Of the input. Output is always UTF-8.")]
Threads = Annotated[int | None, typer.Option(help="By default, one for each core.")]
Json = Annotated[bool, typer.Option("--json", help="Answer in JSON, an object a line.")]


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


def input_waits() -> bool:
    """Whoever feeds us may be waiting for our answers before sending more."""
    return not select.select([sys.stdin], [], [], 0)[0]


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
