"""A file's columns, and what would become of its first rows or paragraphs."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from chuviet._files import read_blocks
from chuviet.errors import InputError
from chuviet.formats._file_job import Task
from chuviet.formats.documents._engine import Paragraph, by_block
from chuviet.formats.tables._formulas import is_formula
from chuviet.formats.tables._kinds import named_kind
from chuviet.formats.tables._samples import Sample, read_samples
from chuviet.formats.tables._table import Columns, find_columns, fitting
from chuviet.integrations.server.files.guesses import LETTERS, LONGEST, has_header, is_vietnamese
from chuviet.integrations.server.files.job import Job
from chuviet.integrations.server.files.order import MOST_COLUMNS
from chuviet.integrations.server.files.paths import Paths

ROWS = 8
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
    header: bool | None = None
    """Whether the table is taken to have one, if it may lack one."""


class _EnoughError(Exception):
    pass


def preview(job: Job) -> dict[str, Any]:
    kind = job.document_format()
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
    order = job.order
    found = [each for each in read_samples(job.source, job.encoding) if _has_letters(each.names, *each.rows)]
    guessed = [each if has_header(each) else each.headless or each for each in found]
    samples = [each for each in guessed if each.rows]
    if not samples:
        raise InputError(f"{job.source} has no header with rows of text under it")
    first = next((each for each in samples if _has_letters(*each.rows)), samples[0])
    sample = next((each for each in samples if each.sheet == order.sheet), first)
    others, headed = [each for each in samples if each is not sample], found[guessed.index(sample)]
    if order.header is not None:
        sample = headed if order.header else headed.headless or headed
    columns = _offered(sample)
    chosen = _proposed(sample) if order.column is None else order.column
    results = _edited_columns(job.task(), sample, chosen, str(job.source)) if chosen and sample.rows else {}
    rows = [
        [(row[at][:LONGEST], results[at][number] if at in results else row[at][:LONGEST]) for at in columns]
        for number, row in enumerate(sample.rows[:ROWS])
    ]
    sheets = [each.sheet for each in samples if each.sheet is not None]
    # A column's number, unlike its name, says nothing of what it holds in another sheet.
    alike = [
        each.sheet
        for each in others
        if each.sheet
        and all(fitting(each.names if sample is headed else _proposed(each), name) for name in chosen)
    ]
    header = sample is headed if headed.headless else None
    return _Preview("table", rows, list(columns.values()), chosen, sheets, sample.sheet, alike, header)


def _has_letters(*rows: Sequence[str]) -> bool:
    return any(LETTERS.search(cell) for row in rows for cell in row)


def _offered(sample: Sample) -> dict[int, str]:
    """Even those that start with numbers, as text may come later. Of too many, those with text."""
    named = [at for at, name in enumerate(sample.names) if name.strip()]
    named.sort(key=lambda at: not _has_letters([row[at] for row in sample.rows]))
    return {at: sample.names[at] for at in sorted(named[:MOST_COLUMNS])}


def _proposed(sample: Sample) -> list[str]:
    return [
        name
        for at, name in _offered(sample).items()
        if is_vietnamese(name, (row[at] for row in sample.rows)) and len(fitting(sample.names, name)) == 1
    ]


def _edited_columns(task: Task, sample: Sample, chosen: list[str], place: str) -> dict[int, list[str]]:
    """The first results of the `chosen` columns, by their places."""
    editor = task.rows("") if task.rows else None
    columns = Columns(chosen, context=editor.context) if editor else Columns(chosen)
    places = find_columns(sample.names, columns, place)
    cells = [[row[at][:LONGEST] for row in sample.rows] for at in places]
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
    paths, texts = Paths(job) if kind == "json" else None, list[str]()
    offered, chosen = list(paths.texts) if paths else [], job.order.column
    if chosen is None:
        chosen = paths.proposed() if paths else []
    wanted = set(chosen)

    def take(paragraph: Paragraph) -> None:
        if not paths or paths.of(paragraph) in wanted:
            texts.append(paragraph.text[:LONGEST])
        if len(texts) == ROWS:
            raise _EnoughError

    with suppress(_EnoughError):
        job.read(take)
    if not (texts or offered):
        raise InputError(f"{job.source} has no text")
    rows = [[pair] for pair in zip(texts, _edited(job.task(), texts), strict=True)]
    return _Preview(kind, rows, offered, chosen)
