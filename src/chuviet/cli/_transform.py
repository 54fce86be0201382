"""Running a function over arguments or a file's lines."""

import os
import stat
from collections.abc import Callable, Iterable
from pathlib import Path

from chuviet._files import STDIN, Kind, kind_of, read_blocks, split_lines
from chuviet._parallel import BLOCK_BYTES, ordered_map, thread_count
from chuviet.cli._common import input_waits, open_output, refuse_file_names, text_argument
from chuviet.errors import InputError


def transform(
    function: Callable[[bytes], bytes],
    texts: list[str] | None,
    source: Path | None,
    output: Path | None,
    encoding: str,
    threads: int | None,
) -> None:
    """Stream blocks of whole lines through `function`, on several threads and in order."""
    streams = Streams(texts, source, output)
    lines = streams.lines()
    blocks = [lines] if lines else read_blocks(source or STDIN, encoding, size=BLOCK_BYTES)
    pieces = ordered_map(function, blocks, thread_count(threads), must_finish=lambda _: streams.waits())
    streams.write(pieces, "text")


class Streams:
    def __init__(self, texts: list[str] | None, source: Path | None, output: Path | None) -> None:
        if texts and source:
            raise InputError("give TEXT or --input, not both")
        refuse_file_names(texts or (), output)
        self._texts, self._output = texts or [], output
        self._source = None if texts else source or STDIN

    def lines(self) -> bytes | None:
        """Those that were given as arguments."""
        return b"".join(text_argument(text) + b"\n" for text in self._texts) or None

    def waits(self) -> bool:
        return self._source is not None and input_waits(self._source)

    def write(self, pieces: Iterable[bytes], kind: Kind, *, edit: bool = False) -> None:
        """Only an `edit` of the input may replace it."""
        source = self._source
        fed = source is not None and (source == STDIN or not source.is_file())  # perhaps a line at a time
        is_blank = True
        with open_output(self._output, kind, source=source, edit=edit) as file:
            for piece in pieces:
                file.write(piece)
                is_blank = is_blank and not piece.strip()
                if fed:
                    file.flush()
            if is_blank and source == STDIN:
                self._refuse_emptying()

    def _refuse_emptying(self) -> None:
        """A terminal or the null device shows a forgotten -i. An empty pipe or file is a real result."""
        output = self._output
        if output and output != STDIN and stat.S_ISCHR(os.fstat(0).st_mode) and kind_of(output):
            raise InputError(
                f"standard input was empty, and {output} would be emptied; name the input with -i"
            )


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
