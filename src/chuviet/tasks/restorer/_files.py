"""Restoring a document, a table or a folder of them, as the command does."""

from collections.abc import Sequence
from typing import BinaryIO

from chuviet._files import AnyPath
from chuviet.errors import InputError
from chuviet.formats._any_file import edit_file
from chuviet.formats._file_job import FileOptions, Task
from chuviet.formats.documents._kinds import Format
from chuviet.tasks.restorer._restorer import Restorer, _default_restorer


def restore_file(
    source: AnyPath | BinaryIO,
    output: AnyPath | BinaryIO,
    *,
    column: str | Sequence[str] = (),
    into: str | None = None,
    sheet: str | None = None,
    format: Format | None = None,
    wrapped: bool = False,
    bom: bool | None = None,
    encoding: str = "utf-8",
    fast: bool = False,
    restorer: Restorer | None = None,
    threads: int | None = None,
) -> None:
    """Put the diacritics back in a document, a table, plain text or a folder, and copy all else.

    `source` and `output` are paths, which may be the same, or binary files that are open. The options are
    those of `chuviet restore`. A `restorer` brings its own model, phrases and search.
    """
    if fast and restorer:
        raise InputError("give fast=True to the Restorer, not beside it")
    columns = [column] if isinstance(column, str) else list(column)
    options = FileOptions(columns, into, sheet, format, wrapped, bom, encoding, threads)
    edit_file(Task((restorer or _default_restorer(fast))._restore_block), options, source, output)
