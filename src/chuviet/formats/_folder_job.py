"""Running a task over a tree of files, each of which is written whole or not at all."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from chuviet._files import atomic_file, content_suffix, kind_of, read_bytes, same_file
from chuviet._parallel import BLOCK_BYTES
from chuviet._progress import stage
from chuviet.errors import InputError
from chuviet.formats._file_job import FileJob, FileOptions, Task
from chuviet.formats.documents._engine import Paragraph, Rewrite
from chuviet.formats.documents._kinds import advice_to_convert, named_format
from chuviet.formats.tables._kinds import CSV, XLSX, named_kind

# The user named none of the outputs, so only those that are as we left them may be replaced.
RECORD_NAME = ".chuviet-written"


class FolderReport(NamedTuple):
    written: list[Path]
    skipped: list[str]
    """Each with its reason."""
    refused: list[str]

    def summary(self) -> str:
        files = f"{len(self.written):,} file{'s' * (len(self.written) != 1)}"
        return f"{files} written, {len(self.skipped):,} skipped, {len(self.refused):,} refused"


def edit_folder(
    task: Task, options: FileOptions, source: Path, output: Path, *, progress: bool = False
) -> FolderReport:
    """Each result gets its input's name under `output`, which may be `source` itself."""
    options.check()
    _check_folders(source, output, options)
    report = FolderReport([], [], [])
    files = list(_files(task, options, source, report))
    record = _Record(output)
    try:
        with stage(str(source), sum(size for _, size in files), shown=progress) as advance:
            for file, size in files:
                name = file.relative_to(source)
                try:
                    own = _options_for(file, options)
                    _edit(_task_for(name, task, own), own, file, name, record)
                    report.written.append(output / name)
                except InputError as error:
                    report.refused.append(str(error) if str(file) in str(error) else f"{file}: {error}")
                advance(size)
    finally:
        record.save()
    if report.written:
        task.finish()
    return report


def _check_folders(source: Path, output: Path, options: FileOptions) -> None:
    if options.format not in (None, "text"):
        raise InputError("the files of a folder are known by their suffixes; leave out --format")
    if output.exists() and not output.is_dir():
        raise InputError(f"{source} is a folder, and {output} is a file; name a folder for the results")
    inner, outer = Path(os.path.realpath(output)), Path(os.path.realpath(source))
    if outer in inner.parents:
        raise InputError(
            f"{output} is inside {source}, and would be read as input; choose a folder beside it"
        )
    if inner in outer.parents and (clash := source / outer.relative_to(inner)).exists():
        raise InputError(f"the results of {clash} would be written among the inputs; choose another folder")


def _files(
    task: Task, options: FileOptions, source: Path, report: FolderReport
) -> Iterator[tuple[Path, int]]:
    """With their sizes, in the order of their names."""
    folders = [source]
    while folders:
        folder = folders.pop()
        try:
            entries = sorted(entry for entry in folder.iterdir() if entry.name != RECORD_NAME)
            reasons = [_reason_to_skip(entry, task, options) for entry in entries]
        except OSError as error:
            report.refused.append(f"cannot read {folder}: {error.strerror}")
            continue
        report.skipped.extend(f"{entry}: {why}" for entry, why in zip(entries, reasons, strict=True) if why)
        kept = [entry for entry, why in zip(entries, reasons, strict=True) if not why]
        yield from ((entry, entry.stat().st_size) for entry in kept if entry.is_file())
        folders += (entry for entry in reversed(kept) if entry.is_dir())


def _reason_to_skip(path: Path, task: Task, options: FileOptions) -> str | None:
    if path.name.startswith((".", "~$")):  # the second marks a document that is open in Word
        return "it is hidden"
    if path.is_symlink():
        return "it is a link"
    if path.is_dir():
        return None
    if not path.is_file():
        return "it is not an ordinary file"
    if any(same_file(path, own) for own in task.own_files):
        return "it is the memory or the review"
    if options.format:
        return None if kind_of(path) in (None, "text", "table") else "it is not text"
    if named_kind(path) and options.column:
        return None
    if named_format(path):
        return None if task.documents else "these answers cannot stand in a document"
    if named_kind(path):
        return "it is a table, and needs --column"
    if content_suffix(path) == ".txt":
        return None
    return advice_to_convert(path) or "its suffix is not that of a document or of plain text"


def _options_for(file: Path, options: FileOptions) -> FileOptions:
    """Each option applies to the files that have a use for it."""
    table = None if options.format else named_kind(file)
    if not table:
        options = options._replace(column=(), into=())
    return options._replace(
        sheet=options.sheet if table == XLSX else None,
        wrapped=options.wrapped and not table,
        bom=options.bom if table in (None, CSV) and named_format(file) != "docx" else None,
    )


def _task_for(name: Path, task: Task, options: FileOptions) -> Task:
    """Its places start with the file's name, and it does not finish the whole job."""

    def placed(rewrite: Rewrite | None) -> Rewrite | None:
        if not rewrite:
            return None
        return lambda found: rewrite([Paragraph(text, f"{name}, {place}") for text, place in found])

    rows = task.rows
    return task._replace(
        paragraphs=placed(task.paragraphs),
        lines=placed(task.lines),
        rows=(lambda _: rows(f"{name}, ")) if rows else None,
        together=task.together and bool(options.column),
        finish=lambda: None,
    )


def _edit(task: Task, options: FileOptions, file: Path, name: Path, record: "_Record") -> None:
    target = record.folder / name
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}") from None
    job = FileJob(task, options, file, target)
    if same_file(file, target):
        job.save()
        return
    old, new = _digest(target) if kind_of(target) else None, hashlib.sha256()

    def check(pieces: Iterator[bytes]) -> Iterator[bytes]:
        for piece in pieces:
            new.update(piece)
            yield piece
        if old and old != new.hexdigest() and not record.has(name, old):
            raise InputError(
                f"{target} is not as chuviet left it, and would be overwritten; "
                "choose another folder, or delete it first"
            )

    job.save(check)
    record.add(name, new.hexdigest())


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    for block in read_bytes(path, BLOCK_BYTES, None):
        digest.update(block)
    return digest.hexdigest()


class _Record:
    """For each file that we wrote, a digest of its name and one of its content."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._digests: dict[str, str] = {}
        self._is_changed = False
        with suppress(OSError, ValueError):  # without it, no file is taken for ours
            lines = (folder / RECORD_NAME).read_text("ascii").splitlines()
            self._digests = {line[:64]: line[65:] for line in lines}

    def has(self, name: Path, digest: str) -> bool:
        return self._digests.get(_key(name)) == digest

    def add(self, name: Path, digest: str) -> None:
        self._digests[_key(name)], self._is_changed = digest, True

    def save(self) -> None:
        if self._is_changed:
            with atomic_file(self.folder / RECORD_NAME) as file:
                file.write("".join(f"{key} {digest}\n" for key, digest in self._digests.items()).encode())


def _key(name: Path) -> str:
    return hashlib.sha256(os.fsencode(name.as_posix())).hexdigest()
