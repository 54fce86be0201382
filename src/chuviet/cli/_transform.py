"""Running a function over arguments or a file's lines."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from chuviet._files import STDIN, Kind, read_blocks, split_lines
from chuviet._parallel import ordered_map, thread_count
from chuviet.cli._common import input_waits, open_output, refuse_file_names, text_argument
from chuviet.errors import InputError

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
    streams = Streams(texts, source, output)
    streams.write(streams.mapped(function, streams.blocks(encoding, verbatim=False), threads), "text")


class Streams:
    def __init__(self, texts: list[str] | None, source: Path | None, output: Path | None) -> None:
        if texts and source:
            raise InputError("give TEXT or --input, not both")
        refuse_file_names(texts or (), output)
        self._texts, self._output = texts or [], output
        self._source = None if texts else source or STDIN

    def blocks(self, encoding: str, *, verbatim: bool) -> Iterator[bytes]:
        if self._source:
            return read_blocks(self._source, encoding, size=_BLOCK_BYTES, verbatim=verbatim)
        return iter([b"".join(text_argument(text) + b"\n" for text in self._texts)])

    def waits(self) -> bool:
        return self._source is not None and input_waits(self._source)

    def mapped(
        self, function: Callable[[bytes], bytes], blocks: Iterable[bytes], threads: int | None
    ) -> Iterator[bytes]:
        return ordered_map(function, blocks, thread_count(threads), must_finish=lambda _: self.waits())

    def write(self, pieces: Iterable[bytes], kind: Kind, *, edit: bool = False) -> None:
        """Only an `edit` of the input may replace it."""
        source = self._source
        fed = source is not None and (source == STDIN or not source.is_file())  # perhaps a line at a time
        with open_output(self._output, kind, source=source, edit=edit) as file:
            for piece in pieces:
                file.write(piece)
                if fed:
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
