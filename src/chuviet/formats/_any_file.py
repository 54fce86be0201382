"""Running a task on what a program has: the name of a file or a folder, or a file that is open."""

import os
import shutil
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from chuviet._files import AnyPath
from chuviet.errors import ChuvietWarning, InputError
from chuviet.formats._file_job import FileJob, FileOptions, Task


def edit_file(
    task: Task, options: FileOptions, source: AnyPath | BinaryIO, output: AnyPath | BinaryIO
) -> None:
    """An open source is known by its `name`, if it has one, or else by the format in `options`."""
    if isinstance(source, str | os.PathLike):
        _edit_path(task, options, Path(source), output)
        return
    given = getattr(source, "name", None)
    name = Path(given).name if isinstance(given, str) else ""
    # Archives are read from their end, and a file's kind is told before it is read.
    with TemporaryDirectory() as folder:
        copy = Path(folder, f"input{''.join(Path(name).suffixes[-2:])[-32:]}")
        with copy.open("wb") as file:
            shutil.copyfileobj(source, file)
        try:
            _edit_path(task, options, copy, output)
        except InputError as error:
            raise InputError(str(error).replace(str(copy), name or "the input")) from None


def _edit_path(task: Task, options: FileOptions, source: Path, output: AnyPath | BinaryIO) -> None:
    if not isinstance(output, str | os.PathLike):
        for piece in FileJob(task, options, source, None).result()[1]:
            output.write(piece)
    elif not source.is_dir():
        FileJob(task, options, source, Path(output)).save()
    else:
        from chuviet.formats._folder_job import edit_folder

        report = edit_folder(task, options, source, Path(output))
        for line in report.skipped:
            warnings.warn(f"skipped {line}", ChuvietWarning, stacklevel=4)
        if report.refused or not report.written:
            raise InputError("\n".join([report.summary(), *report.refused]))
