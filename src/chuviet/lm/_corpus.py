"""Text to train or test on: files, folders, standard input or Python iterables."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias, cast

import xxhash

from chuviet._files import STDIN, AnyPath, atomic_files, name_of, names_a_file, protect_inputs, read_blocks
from chuviet._files.kinds import ARPA_START, COUNT_LINE
from chuviet.errors import InputError
from chuviet.lm._preparation import encode_line
from chuviet.store._container import is_container

CorpusLike: TypeAlias = AnyPath | Iterable[os.PathLike[str]] | Iterable[str] | Iterable[Sequence[str]]


class Corpus:
    """A str or Path names a file or folder. An iterable holds Paths, sentences, or lists of words."""

    def __init__(self, source: CorpusLike, encoding: str = "utf-8") -> None:
        self.encoding = encoding
        self.files: list[Path] = []
        self._sentences: Iterator[str | Sequence[str]] = iter(())
        if isinstance(source, str) and not (source == "-" or os.path.exists(source)):  # noqa: PTH110 (Path("") is ".")
            raise InputError(
                f"cannot read {source[:200]!r}: No such file or directory; give sentences in a list"
            )
        items = iter([Path(source)] if isinstance(source, str | os.PathLike) else source)
        first = list(islice(items, 1))
        if first and isinstance(first[0], os.PathLike):
            paths = [Path(cast(AnyPath, path)) for path in chain(first, items)]
            self.files = [file for path in paths for file in _files_under(path)]
            self.name = ", ".join(map(name_of, paths))
            return
        if isinstance(source, list | tuple) and source and all(map(names_a_file, source)):
            raise InputError(
                "strings in a list are sentences, but these name files; pass pathlib.Path objects"
            )
        self._sentences = cast(Iterator[str | Sequence[str]], chain(first, items))
        self.name = "the corpus"

    def size(self) -> int | None:
        """Bytes on disk, if known."""
        known = self.files and all(file.is_file() for file in self.files)
        return sum(file.stat().st_size for file in self.files) if known else None

    def protect(self, output: AnyPath | None) -> None:
        """Refuse an output that would take the place of this text."""
        protect_inputs(output, self.files)

    def blocks(self, size: int = 1 << 20, on_read: Callable[[int], None] | None = None) -> Iterator[bytes]:
        """Whole lines of UTF-8. An iterable can be read only once."""
        for file in self.files:
            if is_container(file):
                raise InputError(f"{file} is a model or counts file, not text")
            blocks = filter(None, read_blocks(file, self.encoding, size=size, on_read=on_read))
            for first in islice(blocks, 1):
                _check_start(file, first)
                yield first
            yield from blocks
        block = bytearray()
        for sentence in self._sentences:
            block += encode_line(sentence if isinstance(sentence, str) else " ".join(sentence))
            if len(block) >= size:
                yield bytes(block)
                block.clear()
        if block:
            yield bytes(block)


def _check_start(file: Path, block: bytes) -> None:
    if re.search(ARPA_START, block):
        raise InputError(
            f"{name_of(file)} is an ARPA model, not text; to combine models, use `chuviet lm mix`"
        )
    if COUNT_LINE.match(block):
        raise InputError(f"{name_of(file)} holds counts, not text; training reads counts from a named file")


def _files_under(path: Path) -> list[Path]:
    if path != STDIN and not path.exists():
        raise InputError(f"cannot read {path}: No such file or directory")
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise InputError(f"the folder {path} holds no files")
    return files


def split_corpus(
    corpus: CorpusLike,
    folder: AnyPath,
    *,
    dev: float = 0.1,
    test: float = 0.1,
    seed: int = 0,
    encoding: str = "utf-8",
) -> dict[str, int]:
    """Write train.txt, dev.txt and test.txt, and return their numbers of lines.

    A seeded hash of its text places each line, so no line is in two parts, and shares are approximate.
    """
    if not (dev >= 0 and test >= 0 and dev + test < 1):
        raise InputError("the dev and test shares must be at least 0, and together below 1")
    text = Corpus(corpus, encoding)
    Path(folder).mkdir(parents=True, exist_ok=True)
    sizes = dict.fromkeys(("train", "dev", "test"), 0)
    paths = [Path(folder, f"{part}.txt") for part in sizes]
    for path in paths:
        text.protect(path)
    with atomic_files(*paths) as opened:
        files = dict(zip(sizes, opened, strict=True))
        for block in text.blocks():
            for line in filter(None, map(bytes.strip, block.split(b"\n"))):
                place = xxhash.xxh3_64_intdigest(line, seed % 2**64) / 2**64
                part = "dev" if place < dev else "test" if place < dev + test else "train"
                files[part].write(line + b"\n")
                sizes[part] += 1
        if not any(sizes.values()):
            raise InputError(f"{text.name} is empty")
    return sizes
