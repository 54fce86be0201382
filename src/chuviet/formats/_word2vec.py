"""Word vectors in word2vec's text and binary formats. GloVe's files are the text format without a header."""

import codecs
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, takewhile
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from chuviet._files import STDIN, atomic_stream, content_suffix, name_of, read_blocks, read_bytes
from chuviet.errors import ChuvietWarning, InputError

Matrix: TypeAlias = NDArray[np.float32]
_Rows: TypeAlias = tuple[list[str], Matrix]

MAX_WIDTH = 1 << 16
MAX_WORD_BYTES = 1 << 16
_HEADER = re.compile(rb"[ \t]*(-?\d{1,30})[ \t]+(-?\d{1,30})[ \t\r]*$", re.MULTILINE)
_NUMBER = re.compile(rb"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.IGNORECASE)
_SEPARATOR = re.compile(r"\s", re.ASCII)
_EXPORT = "export its vectors with gensim's save_word2vec_format"
_OTHER_FORMATS = {
    b"\xba\x16\x4f\x2f": f"is a Facebook fastText model; use the .vec file that comes with it, or {_EXPORT}",
    b"\x93NUMPY": "is a NumPy array, which holds no words; give a word2vec file",
    **{
        bytes([0x80, protocol]): f"is a pickle, which can run code; if it is a gensim model, {_EXPORT}"
        for protocol in range(2, 6)
    },
}


def read_vectors(path: Path, encoding: str = "utf-8") -> _Rows:
    """Either format, told by its content. Of a repeated word, the first vector is kept."""
    return _without_repeats(path, *_read_every_row(path, encoding))


def convert_vectors(source: Path, output: Path, encoding: str = "utf-8") -> None:
    """Keeps every row, a repeated word's too."""
    write_vectors(output, *_read_every_row(source, encoding))


def _read_every_row(path: Path, encoding: str) -> _Rows:
    if path == STDIN or (path.exists() and not path.is_file()):
        raise InputError(f"word vectors are read from a file, and {name_of(path)} is not one")
    head = next(read_bytes(path, 1 << 21, None))
    for signature, reason in _OTHER_FORMATS.items():
        if head.startswith(signature):
            raise InputError(f"{path} {reason}")
    # Nothing is sized by the header, which may lie. A bytearray grows in place.
    words: list[str] = []
    numbers = bytearray()
    for batch, rows in (_read_binary if _is_binary(path, head) else _read_text)(path, encoding):
        words += batch
        numbers += rows.data
    if not words:
        raise InputError(f"{path} holds no vectors")
    return words, np.frombuffer(numbers, np.float32).reshape(len(words), -1)


def write_vectors(path: Path, words: Sequence[str], vectors: Matrix) -> None:
    """Binary if the name ends in .bin, and otherwise text that reads back to the same bits."""
    binary = content_suffix(path) == ".bin"
    with atomic_stream(path) as file:
        file.write(b"%d %d\n" % vectors.shape)
        for word, vector in zip(words, vectors.astype("<f4", copy=False), strict=True):
            numbers = vector.tobytes() if binary else " ".join(map(str, vector)).encode()
            file.write(b"%b %b\n" % (_SEPARATOR.sub("_", word).encode(), numbers))


def _is_binary(path: Path, head: bytes) -> bool:
    header = _HEADER.match(head)
    if not header:
        return False
    body = head[header.end() :].lstrip()
    if _count_numbers(body.partition(b"\n")[0].split()) == int(header[2]):
        return False
    # The first row is not a good line of text: it is binary, or a fault to report with its line.
    return content_suffix(path) == ".bin" or re.search(rb"[\0-\x08\x0e-\x1f]", body[:4096]) is not None


def _count_numbers(fields: list[bytes]) -> int:
    """How many end the row. The first field is a word, whatever it looks like."""
    return len(list(takewhile(_NUMBER.fullmatch, reversed(fields[1:]))))


def _check_width(width: int, place: str) -> int:
    if not 1 <= width <= MAX_WIDTH:
        raise InputError(f"{place}: the width must be from 1 to {MAX_WIDTH:,}, not {width}")
    return width


def _read_text(path: Path, encoding: str) -> Iterator[_Rows]:
    promised, width, found, next_line = None, 0, 0, 1
    # Verbatim, because vectors learned from the web have a BOM among their words.
    for block in read_blocks(path, encoding, verbatim=True):
        if next_line == 1:
            block = block.removeprefix(codecs.BOM_UTF8)
        lines = [(number, line) for number, line in enumerate(block.split(b"\n"), next_line) if line.strip()]
        next_line += block.count(b"\n")
        if lines and not width:
            number, first = lines[0]
            if b"\r" in first.strip():
                raise InputError(f"{path}: its lines end in CR alone; convert them to LF")
            if header := _HEADER.match(first):
                promised, width = int(header[1]), int(header[2])
                del lines[0]
            elif not (width := _count_numbers(first.split())):
                raise InputError(
                    f"{path}, line {number}: not word2vec text, which has a word and then its numbers on "
                    "each line, between spaces and with decimal points"
                )
            _check_width(width, f"{path}, line {number}")
        if lines:
            words, rows = _parse_lines(path, lines, width)
            if (bad := _first_not_finite(rows)) is not None:
                raise InputError(f"{path}, line {lines[bad][0]}: a number is nan, infinite or too large")
            found += len(words)
            yield words, rows
    if promised not in (None, found):
        raise InputError(
            f"{path}: the header promises {promised:,} words, but there are {found:,}; "
            "if the file was changed on purpose, correct or delete its first line"
        )


def _parse_lines(path: Path, lines: list[tuple[int, bytes]], width: int) -> _Rows:
    with suppress(ValueError):  # the usual file goes through NumPy's parser a block at a time
        words, numbers = zip(*(line.split(None, 1) for _, line in lines), strict=True)
        rows = _parse_numbers(numbers)
        if rows.shape == (len(lines), width):
            return [word.decode() for word in words], rows
    words, numbers = zip(*(_split_line(path, *line, width) for line in lines), strict=True)
    return [word.decode() for word in words], _parse_numbers(numbers)


def _parse_numbers(lines: Sequence[bytes]) -> Matrix:
    return np.loadtxt(lines, np.float32, comments=None, ndmin=2, encoding="utf-8")


def _split_line(path: Path, number: int, line: bytes, width: int) -> tuple[bytes, bytes]:
    """Some published files have spaces inside words."""
    fields = line.split()
    count = _count_numbers(fields)
    if count == width:
        return b"_".join(fields[:-width]), b" ".join(fields[-width:])
    if count < width < len(fields):
        raise InputError(f"{path}, line {number}: {fields[-count - 1].decode()[:40]!r} is not a number")
    raise InputError(
        f"{path}, line {number}: {fields[0].decode()[:40]!r} has a vector of width {count}, "
        f"but the first line sets the width at {width}"
    )


def _read_binary(path: Path, encoding: str) -> Iterator[_Rows]:
    """A word, a space and little-endian floats. word2vec.c then writes a line feed, and gensim does not."""
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    pieces = read_bytes(path, 1 << 21, None)
    header, _, first = next(pieces).partition(b"\n")
    promised, width = map(int, header.split())
    size = 4 * _check_width(width, f"{path}, line 1")
    found, data = 0, b""
    for piece in chain([first], pieces):
        data, start = data + piece, 0
        words, numbers = [], []
        while 0 <= (space := data.find(b" ", start, start + MAX_WORD_BYTES)) < len(data) - size:
            found += 1
            words.append(_binary_word(data[start:space], encoding, path, found))
            start = space + 1 + size
            numbers.append(data[space + 1 : start])
        data = data[start:]
        if space < 0 and len(data) >= MAX_WORD_BYTES:
            raise InputError(f"{path}, word {found + 1}: longer than the limit of 64 KiB")
        rows = np.frombuffer(b"".join(numbers), "<f4").astype(np.float32).reshape(-1, width)
        if (bad := _first_not_finite(rows)) is not None:
            raise InputError(f"{path}, word {found - len(words) + bad + 1}: a number is nan or infinite")
        if words:
            yield words, rows
    if found != promised or data.strip():
        raise InputError(
            f"{path}: the header promises {promised:,} words of width {width}, but there are {found:,}"
            f"{' and part of another' * bool(data.strip())}; the file is cut short or damaged"
        )


def _binary_word(raw: bytes, encoding: str, path: Path, number: int) -> str:
    with suppress(UnicodeError):
        if word := codecs.decode(raw.lstrip(b"\n"), encoding):
            return _SEPARATOR.sub("_", word)
    raise InputError(
        f"{path}, word {number}: not a word in {encoding}; the vector before it has the wrong width, "
        "or the words need another --encoding"
    )


def _first_not_finite(rows: Matrix) -> int | None:
    finite = np.isfinite(rows).all(axis=1)
    return None if finite.all() else int(np.argmin(finite))


def _without_repeats(path: Path, words: list[str], vectors: Matrix) -> _Rows:
    first_rows: dict[str, int] = {}
    repeats = [word for row, word in enumerate(words) if first_rows.setdefault(word, row) != row]
    if not repeats:
        return words, vectors
    warnings.warn(
        f"{path}: a repeated word keeps its first vector ({len(repeats):,}, such as {repeats[0][:40]!r})",
        ChuvietWarning,
        stacklevel=4,
    )
    return list(first_rows), vectors[list(first_rows.values())]
