"""The byte order mark, without which Excel reads a CSV file in the computer's old code page."""

import codecs
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

_BLOCK_BYTES = 1 << 16


class ExcelWatch:
    """Tells a file that Excel could open without a BOM, and whose result it could not."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._windows_lines: bool | None = None
        self._saw_utf8 = False

    def read(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        for block in blocks:
            if self._windows_lines is None and (end := block.find(b"\n")) >= 0:
                self._windows_lines = block[:end].endswith(b"\r") or block.endswith(b"\r\n")
            if not (self._saw_utf8 or block.isascii()):
                self._saw_utf8 = codecs.lookup(self._encoding).name == "utf-8"
            yield block

    def marked(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        """The results of what `read` gave. They wait on the disk while the last line could still decide."""
        from tempfile import SpooledTemporaryFile

        pieces, has_letters = iter(pieces), False
        with SpooledTemporaryFile(16 * _BLOCK_BYTES) as held:
            for piece in pieces:
                held.write(piece)
                has_letters = has_letters or not piece.isascii()
                if self._saw_utf8 or self._windows_lines is False:
                    break
            held.seek(0)
            whole = chain(iter(partial(held.read, _BLOCK_BYTES), b""), pieces)
            needed = has_letters and self._windows_lines and not self._saw_utf8
            yield from with_bom(whole, True) if needed else whole


def with_bom(pieces: Iterable[bytes], wanted: bool) -> Iterator[bytes]:
    pieces = iter(pieces)
    yield codecs.BOM_UTF8 * wanted + next(filter(None, pieces), b"").removeprefix(codecs.BOM_UTF8)
    yield from pieces
