"""ARPA files in and out."""

import json
import re
from collections.abc import Callable
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

from chuviet import _native
from chuviet._files import content_suffix, read_blocks
from chuviet._parallel import ordered_map, thread_count
from chuviet.errors import InputError, ModelError
from chuviet.lm._preparation import AS_WRITTEN, Preparation
from chuviet.lm.ngram._model import Ngram, from_tables
from chuviet.store._container import Container
from chuviet.store._origin import Origin

# KenLM skips comments before \data\, so the preparation can travel there.
_COMMENT = re.compile(rb"# chuviet preparation (\{.*\})")
_INEXPRESSIBLE = {
    "mle": "it gives unseen words probability 0, and ARPA holds only finite logarithms",
    "add-k": "it has no lower-order distributions, and programs that read ARPA rely on them",
}
_BLOCK_NGRAMS = 1 << 14


def is_arpa_name(path: Path) -> bool:
    return content_suffix(path) == ".arpa"


def check_expressible(smoothing: str | None) -> None:
    if smoothing in _INEXPRESSIBLE:
        raise InputError(
            f"{smoothing} smoothing cannot be written as ARPA: {_INEXPRESSIBLE[smoothing]}. "
            "Save it under another name, or use a backoff method such as kneser-ney"
        )


def read_arpa(path: Path, encoding: str, threads: int) -> Ngram:
    return _read(path, encoding, threads, path.name)


def _read_again(path: Path, encoding: str, name: str) -> Container:
    """`name` is part of the model's identity, and may have been a link's."""
    return _read(path, encoding, thread_count(None), name).container


def _read(path: Path, encoding: str, threads: int, name: str) -> Ngram:
    origin = Origin.of(path, partial(_read_again, encoding=encoding, name=name))
    reader = _native.ArpaReader()
    blocks = filter(None, read_blocks(path, encoding))
    first = list(islice(blocks, 1))
    for block in chain(first, blocks):
        _in_file(path, reader.feed, block)
    tables: _native.Tables = _in_file(path, reader.finish, threads)
    try:
        comment = _COMMENT.match(first[0])
        preparation = Preparation.stored(json.loads(comment[1])) if comment else AS_WRITTEN
    except (ValueError, TypeError, RecursionError):
        raise ModelError(f"{path}, line 1: the comment on preparation cannot be read") from None
    manifest = {"preparation": preparation._asdict(), "suffix_closed": False, "sources": [name]}
    model = from_tables(tables, manifest)
    model.container.origin = origin
    return model


def _in_file(path: Path, call: Callable[[Any], Any], argument: object) -> Any:
    try:
        return call(argument)
    except InputError as error:
        raise ModelError(f"{path}{',' if str(error).startswith('line') else ':'} {error}") from None


def write_arpa(model: Ngram, file: BinaryIO, threads: int, advance: Callable[[int], None]) -> None:
    check_expressible(model.manifest.get("smoothing"))
    if model.preparation != AS_WRITTEN:
        file.write(b"# chuviet preparation %s\n" % json.dumps(model.preparation._asdict()).encode())
    sizes = model.native.sizes()
    file.write(b"\\data\\\n")
    file.writelines(b"ngram %d=%d\n" % pair for pair in enumerate(sizes, 1))
    for level, size in enumerate(sizes):

        def format_block(start: int, level: int = level) -> bytes:
            return model.native.format_arpa(level, start, start + _BLOCK_NGRAMS)

        file.write(b"\n\\%d-grams:\n" % (level + 1))
        for index, text in enumerate(ordered_map(format_block, range(0, size, _BLOCK_NGRAMS), threads)):
            file.write(text)
            advance(min(_BLOCK_NGRAMS, size - index * _BLOCK_NGRAMS))
            if index % 16 == 0:
                model.container.release_pages()
    file.write(b"\n\\end\\\n")
