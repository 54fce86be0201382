"""Running a function over arguments or a file's lines."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from chuviet._files import STDIN, names_a_file, read_blocks, split_lines
from chuviet._parallel import ordered_map, thread_count
from chuviet.cli._common import input_waits, open_output, text_argument
from chuviet.errors import ChuvietWarning, InputError

_BLOCK_BYTES = 1 << 16


def transform(
    function: Callable[[bytes], bytes],
    texts: list[str] | None,
    source: Path | None,
    output: Path | None,
    encoding: str,
    threads: int | None,
) -> None:
    """Stream blocks of whole lines through `function`, on several threads and in order."""
    blocks = input_blocks(texts, source, encoding, verbatim=False)
    piped = not texts and source in (None, STDIN)
    write_pieces(mapped(function, blocks, threads, piped=piped), output, piped=piped)


def input_blocks(
    texts: list[str] | None, source: Path | None, encoding: str, *, verbatim: bool
) -> Iterator[bytes]:
    if not texts:
        return read_blocks(source or STDIN, encoding, size=_BLOCK_BYTES, verbatim=verbatim)
    if source:
        raise InputError("give TEXT or --input, not both")
    if texts[0] == "-" or names_a_file(texts[0]):
        warnings.warn(f"{texts[0]} is taken as text; to read a file, use -i", ChuvietWarning, stacklevel=1)
    return iter([b"".join(text_argument(text) + b"\n" for text in texts)])


def mapped(
    function: Callable[[bytes], bytes], blocks: Iterable[bytes], threads: int | None, *, piped: bool
) -> Iterator[bytes]:
    return ordered_map(function, blocks, thread_count(threads), must_finish=lambda _: piped and input_waits())


def write_pieces(pieces: Iterable[bytes], output: Path | None, *, piped: bool) -> None:
    with open_output(output) as file:
        for piece in pieces:
            file.write(piece)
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
