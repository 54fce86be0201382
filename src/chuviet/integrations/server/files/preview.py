"""A file's columns, and what would become of its first rows or paragraphs."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from chuviet._files import read_blocks
from chuviet.errors import InputError
from chuviet.formats._file_job import FileJob, Task, is_json_lines
from chuviet.formats.documents._engine import Paragraph, by_block
from chuviet.formats.documents._kinds import named_format
from chuviet.formats.tables._formulas import is_formula
from chuviet.formats.tables._kinds import named_kind
from chuviet.formats.tables._samples import Sample, read_samples
from chuviet.formats.tables._table import Columns, find_columns, fitting
from chuviet.integrations.server.files.job import Job
from chuviet.integrations.server.spellings import legal_spellings
from chuviet.tasks.restorer import role_of
from chuviet.text import strip

ROWS = 8
_LONGEST = 1000  # characters of one cell or paragraph
_SAMPLE_TEXTS, _SAMPLE_WORDS = 50, 10
_MOST_COLUMNS = 200
_LETTERS = re.compile(r"[^\W\d_]+")
_INDEX = re.compile(r"\[\d+\]")
_WHOLE_PATH = 60  # characters; a longer key is cut short in a paragraph's place
_COLUMN_NAME = re.compile(r"\ufeff?[^\W\d_][\w ]*")  # unlike "1." or "Họ tên:"


class _Preview(NamedTuple):
    kind: str
    rows: list[list[tuple[str, str]]]
    """Each cell or paragraph as it is, and as it would become."""
    columns: Sequence[str] = ()
    chosen: Sequence[str] = ()
    sheets: Sequence[str] = ()
    sheet: str | None = None
    alike: Sequence[str] = ()
    """The other sheets that have all the chosen columns."""


class _EnoughError(Exception):
    pass


def preview(job: Job) -> dict[str, Any]:
    kind = named_format(job.source)
    if (
        kind == "json"
        and is_json_lines(read_blocks(job.source, job.encoding, verbatim=True), even_one=False)[0]
    ):
        kind = None
    is_table = not kind and (named_kind(job.source) or _is_tabbed(job))
    return (_of_table(job) if is_table else _of_document(job, kind or "text"))._asdict()


def _is_tabbed(job: Job) -> bool:
    """A spreadsheet's "Unicode text" is TSV in a file named .txt."""
    if job.source.suffix != ".txt":
        return False
    lines = next(read_blocks(job.source, job.encoding, size=1 << 16), b"").decode().split("\n")
    try:
        rows = list(islice(filter(None, csv.reader(lines, "excel-tab")), ROWS))
    except csv.Error:
        return False
    widths = set(map(len, rows))
    return len(rows) > 1 and len(widths) == 1 and widths != {1} and bool(_COLUMN_NAME.fullmatch(rows[0][0]))


def _of_table(job: Job) -> _Preview:
    samples = [sample for sample in read_samples(job.source, job.encoding) if _text_columns(sample)]
    if not samples:
        raise InputError(f"{job.source} has no header with rows of text under it")
    sample = next((each for each in samples if each.sheet == job.order.sheet), samples[0])
    columns = _text_columns(sample)
    chosen = job.order.column
    if chosen is None:
        named_once = {at: name for at, name in columns.items() if len(fitting(sample.names, name)) == 1}
        chosen = [
            name for at, name in named_once.items() if _is_vietnamese(name, (r[at] for r in sample.rows))
        ]
    results = _edited_columns(job.task(), sample, chosen, str(job.source)) if chosen else {}
    rows = [
        [(row[at][:_LONGEST], results[at][number] if at in results else row[at][:_LONGEST]) for at in columns]
        for number, row in enumerate(sample.rows[:ROWS])
    ]
    sheets = [each.sheet for each in samples if each.sheet is not None]
    alike = [
        each.sheet
        for each in samples
        if each.sheet and each is not sample and all(fitting(each.names, name) for name in chosen)
    ]
    return _Preview("table", rows, list(columns.values()), chosen, sheets, sample.sheet, alike)


def _text_columns(sample: Sample) -> dict[int, str]:
    """The names of all but those that hold only numbers and dates."""
    columns = dict[int, str]()
    for at, name in enumerate(sample.names):
        cells = "".join(row[at] for row in sample.rows).strip()
        if name.strip() and len(columns) < _MOST_COLUMNS and (not cells or _LETTERS.search(cells)):
            columns[at] = name
    return columns if sample.rows else {}


def _is_vietnamese(name: str, cells: Iterable[str]) -> bool:
    """Single words could be codes or logins, so their header must say that they are not."""
    found = (list(filter(_LETTERS.search, cell[:_LONGEST].split()))[:_SAMPLE_WORDS] for cell in cells)
    texts = list(islice(filter(None, found), _SAMPLE_TEXTS))
    words = [strip(word).strip(".,;:!?()\"'") for text in texts for word in text]
    syllables = sum(any(legal_spellings(word)) for word in words)
    return 2 * syllables > len(words) and (bool(role_of(name)) or 2 * len(words) > 3 * len(texts))


def _edited_columns(task: Task, sample: Sample, chosen: list[str], place: str) -> dict[int, list[str]]:
    """The first results of the `chosen` columns, by their places."""
    editor = task.rows("") if task.rows else None
    columns = Columns(chosen, context=editor.context) if editor else Columns(chosen)
    places = find_columns(sample.names, columns, place)
    cells = [[row[at][:_LONGEST] for row in sample.rows] for at in places]
    first = [column[:ROWS] for column in cells]
    if editor:
        editor.prepare(cells)
        results = editor.edit(first, ())
    else:
        results = [_edited(task, column) for column in first]
    return {
        at: [old if is_formula(old) else new for old, new in zip(olds, news, strict=True)]
        for at, olds, news in zip(places[: len(chosen)], first, results, strict=False)
    }


def _edited(task: Task, texts: list[str]) -> list[str]:
    rewrite = by_block(task.function)
    return ["\n".join(rewrite([Paragraph(line, "") for line in text.split("\n")])) for text in texts]


def _of_document(job: Job, kind: str) -> _Preview:
    task, texts = job.task(), list[str]()

    def take(paragraph: Paragraph) -> None:
        texts.append(paragraph.text[:_LONGEST])
        if len(texts) == ROWS:
            raise _EnoughError

    paths, chosen = _paths(job, task) if kind == "json" else {}, job.order.column
    if chosen is None:
        can_choose = all(len(path) < _WHOLE_PATH for path in paths)
        chosen = [
            path for path in paths if not can_choose or _is_vietnamese(path.rpartition(".")[2], paths[path])
        ]
    if chosen or not paths:
        with suppress(_EnoughError):
            _read(job, task, [] if chosen == list(paths) else chosen, take)
        if not texts:
            raise InputError(f"{job.source} has no text")
    rows = [[pair] for pair in zip(texts, _edited(task, texts), strict=True)]
    return _Preview(kind, rows, list(paths), chosen)


def _paths(job: Job, task: Task) -> dict[str, list[str]]:
    """Those of JSON's strings, each with its first texts. Empty unless all of them can be offered."""
    paths: dict[str, list[str]] = {}

    def take(paragraph: Paragraph) -> None:
        texts = paths.setdefault(_INDEX.sub("", paragraph.place).removeprefix("."), [])
        if len(texts) < _SAMPLE_TEXTS:
            texts.append(paragraph.text[:_LONGEST])
        if len(paths) > _MOST_COLUMNS or "" in paths or "$" in paths:
            paths.clear()
            raise _EnoughError

    with suppress(_EnoughError):
        _read(job, task, [], take)
    return paths


def _read(job: Job, task: Task, chosen: list[str], take: Callable[[Paragraph], None]) -> None:
    def rewrite(paragraphs: list[Paragraph]) -> list[str]:
        job.progress.report("reading")
        for paragraph in paragraphs:
            if paragraph.text.strip(" \t\r\ufeff"):
                take(paragraph)
        return [paragraph.text for paragraph in paragraphs]

    reading = task._replace(paragraphs=rewrite, lines=rewrite)
    for _ in FileJob(reading, job.options(chosen)._replace(threads=1), job.source, None).result()[1]:
        pass
