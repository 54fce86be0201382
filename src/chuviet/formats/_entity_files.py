"""Reading and writing entity files in any format, and telling which one a file has."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from chuviet._files import STDIN, content_suffix, name_of, read_lines
from chuviet.errors import InputError
from chuviet.formats import _conll, _conllu, _enamex, _entity_lines, _plain_text
from chuviet.formats._annotated import Annotated, quoted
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
_LOOKALIKES = "labels that look like another, and are kept apart from it"
_JSON = re.compile(r'\s*(\[\s*)?\{\s*("|$)')
_PLAINLY_A_TAG = re.compile(r"O$|[BIESLUM][-_][^\W\d]", re.IGNORECASE)  # unlike U-23 or B-52
_OPENING_TAG = re.compile(r"O$|[BS][-_][^\W\d]", re.IGNORECASE)  # unlike I-ran or e-mail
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

    def read(file: Path) -> Iterable[Record]:
        sample, lines = sampled_lines(file, encoding)
        return FORMATS[format or detect(file, sample)].read(lines, settings)

    yield from _noting_lookalikes(chain.from_iterable(map(read, files)), settings)


def _noting_lookalikes(records: Iterable[Record], settings: Settings) -> Iterator[Record]:
    labels, first_spellings = set[str](), dict[str, str]()
    for record in records:
        for _, _, label in record.item.spans:
            if label in labels:
                continue
            labels.add(label)
            key = unicodedata.normalize("NFKC", label).casefold().rstrip(".,;")
            if (first := first_spellings.setdefault(key, label)) != label:
                settings.notes.add(_LOOKALIKES, record.place, f"{quoted(label)} and {quoted(first)}")
        yield record


def write_records(records: Iterable[Record], format: EntityFormat, settings: Settings) -> Iterator[str]:
    """The file's text, in pieces. What the format cannot hold goes to the notes."""

    def with_losses_noted() -> Iterator[Record]:
        noted_keys = set[str]()
        for record in records:
            for key in _entity_lines.other_keys(record):
                if key not in noted_keys:
                    settings.notes.add("JSON keys that are not carried over", record.place, quoted(key))
                    noted_keys.add(key)
            text, _, words = record.item
            if format == "enamex" and any(" " in text[start:end] for start, end in words or ()):
                settings.notes.add("texts whose syllables are no longer joined into words", record.place)
            if words if FORMATS[format].needs_words else text.strip():
                yield record
            else:
                settings.notes.add("texts dropped, as they are empty", record.place)

    return FORMATS[format].write(records if format == "jsonl" else with_losses_noted(), settings)


def sampled_lines(path: Path, encoding: str) -> tuple[list[str], Lines]:
    """The first lines that are not blank, and every line with its place. A pipe can be read only once."""
    name = name_of(path)
    lines = ((Place(name, number), line) for number, line in enumerate(read_lines(path, encoding), 1))
    first = list(islice(dropwhile(lambda line: not line[1].strip(), lines), _SAMPLE_LINES))
    return [line for _, line in first if line.strip()], chain(first, lines)


def detect(path: Path, sample: list[str]) -> EntityFormat:
    by_suffix = SUFFIXES.get(content_suffix(path))
    if by_suffix and by_suffix != "conll":
        return by_suffix
    rows = list(filter(None, map(_conll.cells_of, sample)))

    def most(fits: Iterable[object]) -> bool:
        return 2 * sum(map(bool, fits)) >= max(len(rows), 1)

    if most(len(row) == 10 and _conllu.ID.fullmatch(row[0]) and not is_tag(row[-1]) for row in rows):
        return "conllu"
    if by_suffix:
        return by_suffix
    if most(map(_JSON.match, sample)) or _JSON.match("".join(sample[:3])):
        return "jsonl"
    if any(map(_enamex.TAG.search, sample)):
        return "enamex"
    endings = [row[1:][-2:] for row in rows]
    if most(any(map(_PLAINLY_A_TAG.match, cells)) for cells in endings) and any(
        map(_OPENING_TAG.match, chain.from_iterable(endings))
    ):
        return "conll"
    if most(map(_SPREADSHEET_ROW.search, sample)):
        raise InputError(f"{name_of(path)}: its columns have commas or semicolons between them; use tabs")
    return "enamex"  # which reads plain text too, and tags that start past the sample
