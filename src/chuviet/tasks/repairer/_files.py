"""Repairing a document, a table or a folder of them, as the command does."""

from collections.abc import Sequence
from typing import BinaryIO

from chuviet._files import AnyPath
from chuviet.formats._any_file import edit_file
from chuviet.formats._file_job import FileOptions, Task
from chuviet.formats.documents._kinds import Format
from chuviet.tasks.repairer._repairer import Repairer, _default_repairer


def repair_file(
    source: AnyPath | BinaryIO,
    output: AnyPath | BinaryIO,
    *,
    column: str | Sequence[str] = (),
    into: str | Sequence[str] = (),
    sheet: str | None = None,
    format: Format | None = None,
    wrapped: bool = False,
    bom: bool | None = None,
    encoding: str = "utf-8",
    repairer: Repairer | None = None,
    threads: int | None = None,
) -> None:
    """Repair the text of a document, a table, a plain file or a folder, and copy all else.

    `source` and `output` are paths, which may be the same, or binary files that are open. The options are
    those of `chuviet repair`. A `repairer` brings its own kinds, words and model.
    """
    columns, new_columns = ([names] if isinstance(names, str) else list(names) for names in (column, into))
    options = FileOptions(columns, new_columns, sheet, format, wrapped, bom, encoding, threads)
    edit_file(Task((repairer or _default_repairer())._repair_block), options, source, output)
