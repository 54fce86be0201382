"""Reading and writing entity files in any format, and telling which one a file has."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from chuviet._files import STDIN, content_suffix, name_of, read_lines
from chuviet.errors import InputError
from chuviet.formats import _conll, _conllu, _enamex, _entity_lines, _plain_text
from chuviet.formats._annotated import Annotated
from chuviet.formats._records import Lines, Notes, Place, Record, Settings
from chuviet.formats._tags import is_tag

EntityFormat: TypeAlias = Literal["enamex", "vlsp2016", "conll", "conllu", "jsonl", "text"]


class _Format(NamedTuple):
    read: Callable[[Lines, Settings], Iterator[Record]]
    write: Callable[[Iterable[Record], Settings], Iterator[str]]
    needs_words: bool = False


FORMATS: dict[EntityFormat, _Format] = {
    "enamex": _Format(_enamex.read, _enamex.write),
    "vlsp2016": _Format(_conll.read, _conll.write_vlsp2016, needs_words=True),
    "conll": _Format(_conll.read, _conll.write, needs_words=True),
    "conllu": _Format(_conllu.read, _conllu.write, needs_words=True),
    "jsonl": _Format(_entity_lines.read, _entity_lines.write),
    "text": _Format(_plain_text.read, _plain_text.write),
}
SUFFIXES: dict[str, EntityFormat] = {
    ".muc": "enamex",
    ".conll": "conll",
    ".bio": "conll",
    ".bioes": "conll",
    ".iob": "conll",
    ".tsv": "conll",
    ".conllu": "conllu",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
}
_SAMPLE_LINES = 200
_JSON = re.compile(r'\s*(\[\s*)?\{\s*("|$)')
_SPREADSHEET_ROW = re.compile(r'[,;]"?(O|[BIES]-\w+)"?\s*$')


def read_annotated(
    path: Path, format: EntityFormat | None = None, encoding: str = "utf-8"
) -> Iterator[Annotated]:
    """The sentences or paragraphs of a file, or of a folder's files. Repairs are warned of at the end."""
    settings = Settings()
    for record in read_records(entity_files(Path(path), settings.notes), format, encoding, settings):
        yield record.item
    settings.notes.warn()


def entity_files(path: Path, notes: Notes) -> list[Path]:
    """A file itself; or by name the entity files under a folder, and failing those its .txt files."""
    if path == STDIN or not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    for suffixes in (SUFFIXES, [".txt"]):
        if chosen := [file for file in files if content_suffix(file) in suffixes]:
            for file in sorted(set(files) - set(chosen)):
                notes.add("files in the folder that were not read", file)
            return chosen
    raise InputError(f"{path} holds no file that ends in {', '.join(SUFFIXES)} or .txt")


def read_records(
    files: Iterable[Path], format: EntityFormat | None, encoding: str, settings: Settings
) -> Iterator[Record]:
    if format is not None and format not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    for file in files:
        sample, lines = sampled_lines(file, encoding)
        yield from FORMATS[format or detect(file, sample)].read(lines, settings)


def sampled_lines(path: Path, encoding: str) -> tuple[list[str], Lines]:
    """The first lines that are not blank, and every line with its place. A pipe can be read only once."""
    name = name_of(path)
    lines = ((Place(name, number), line) for number, line in enumerate(read_lines(path, encoding), 1))
    first = list(islice(dropwhile(lambda line: not line[1].strip(), lines), _SAMPLE_LINES))
    return [line for _, line in first if line.strip()], chain(first, lines)


def detect(path: Path, sample: list[str]) -> EntityFormat:
    by_suffix = SUFFIXES.get(content_suffix(path))
    if by_suffix not in (None, "conll"):
        return by_suffix or "conll"
    rows = list(filter(None, map(_conll.cells_of, sample)))

    def most(rows_that_fit: Iterable[object]) -> bool:
        return 2 * sum(map(bool, rows_that_fit)) >= max(len(rows), 1)

    if most(
        len(row) == 10 and _conllu.ID.fullmatch(row[0]) and row[-1].count("=") + (row[-1] == "_")
        for row in rows
    ):
        return "conllu"
    if by_suffix:
        return by_suffix
    if sample and (most(map(_JSON.match, sample)) or _JSON.match("".join(sample[:3]))):
        return "jsonl"
    if any(map(_enamex.TAG.search, sample)):
        return "enamex"
    if most(row[-1] == "O" or (is_tag(row[-1]) and len(row) > 1) or "O" in row[1:2] for row in rows):
        return "conll"
    if most(map(_SPREADSHEET_ROW.search, sample)):
        raise InputError(f"{name_of(path)}: its columns have commas or semicolons between them; use tabs")
    return "enamex"  # which reads plain text too, and tags that start past the sample
