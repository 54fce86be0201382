"""A whole file's result and its review."""

import warnings
from base64 import b64encode
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from chuviet.errors import ChuvietWarning
from chuviet.formats._file_job import FileJob, Task
from chuviet.formats.documents._engine import Paragraph, Rewrite
from chuviet.formats.tables._editing import RowEditor
from chuviet.integrations.server.files.job import Job
from chuviet.integrations.server.files.paths import Paths
from chuviet.integrations.server.files.problems import described
from chuviet.integrations.server.files.progress import Progress


def result(job: Job) -> dict[str, Any]:
    output, review = job.folder / f"result{job.source.suffix}", job.folder / "review.xlsx"
    column, progress, doubtful = job.order.column or (), job.progress, 0
    paths = Paths(job) if column and job.document_format() == "json" else None
    options = job.options(() if paths else column)
    others = [options._replace(sheet=sheet) for sheet in job.order.other_sheets]

    def on_review_row(done: int, total: int) -> None:
        nonlocal doubtful
        doubtful = total
        progress.report("reviewing", done / total)

    def watched(task: Task) -> Task:
        return paths.only(column, _watched(task, progress)) if paths else _watched(task, progress)

    task = job.task(review, on_review_row)
    # Warnings name the user's columns, and must not reach the log. Only one job runs at a time.
    with warnings.catch_warnings(record=True, action="always", category=ChuvietWarning) as caught:
        # A first pass changes nothing. It counts the words, and meets most refusals before the long wait.
        counting = watched(Task(bytes, converts=task.converts))
        for each in (*others, options):
            for _ in FileJob(counting, each, job.source, None).result()[1]:
                progress.report("reading")
        caught.clear()
        progress.start_editing()
        editing = watched(task)
        for each in others:  # in the server's own copy, and with one review for all
            unfinished = _in_sheet(editing, each.sheet)._replace(finish=lambda: None)
            FileJob(unfinished, each, job.source, job.source).save()
        FileJob(_in_sheet(editing, options.sheet) if others else editing, options, job.source, output).save()
    notes = [described(each.message, job) for each in caught if isinstance(each.message, ChuvietWarning)]
    return {
        "result": _encoded(output),
        "review": _encoded(review) if doubtful else None,
        "doubtful": doubtful,
        "notes": notes,
    }


def _encoded(path: Path) -> str:
    return b64encode(path.read_bytes()).decode()


def _in_sheet(task: Task, sheet: str | None) -> Task:
    """The same task, whose places in the review name the sheet."""
    rows = task.rows
    return task._replace(rows=lambda _: rows(f"{sheet}, ")) if rows else task


def _watched(task: Task, progress: Progress) -> Task:
    """The same task, which also tells of the words that it has done."""

    def function(lines: bytes) -> bytes:
        edited = task.function(lines)
        progress.advance(len(lines.split()))
        return edited

    def watch(rewrite: Rewrite) -> Rewrite:
        def watched(paragraphs: list[Paragraph]) -> list[str]:
            edited = rewrite(paragraphs)
            progress.advance(sum(len(text.split()) for text, _ in paragraphs))
            return edited

        return watched

    rows = task.rows
    return task._replace(
        function=function,
        paragraphs=watch(task.paragraphs) if task.paragraphs else None,
        lines=watch(task.lines) if task.lines else None,
        rows=(lambda place: _WatchedRows(rows(place), progress)) if rows else None,
    )


class _WatchedRows:
    def __init__(self, editor: RowEditor, progress: Progress) -> None:
        self._editor, self._progress, self._chosen = editor, progress, 0

    def context(self, header: Sequence[str], chosen: Sequence[int]) -> Sequence[int]:
        self._chosen = len(chosen)
        return self._editor.context(header, chosen)

    def prepare(self, sample: list[list[str]]) -> None:
        self._editor.prepare(sample)

    def is_joined(self, source: int) -> bool:
        return self._editor.is_joined(source)

    def edit(self, columns: list[list[str]], places: Iterable[str]) -> list[list[str]]:
        edited = self._editor.edit(columns, places)
        self._progress.advance(sum(len(" ".join(cells).split()) for cells in columns[: self._chosen]))
        return edited
