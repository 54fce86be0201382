"""An order's files in a private folder, and the command's task and options for them."""

import re
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path

from chuviet._files import read_blocks
from chuviet._files.reading import COMPRESSIONS
from chuviet.errors import InputError
from chuviet.formats._file_job import FileJob, FileOptions, Task, is_json_lines
from chuviet.formats.documents._engine import Paragraph
from chuviet.formats.documents._kinds import Format, named_format
from chuviet.formats.tables._kinds import XLSX, named_kind
from chuviet.formats.tables._reading import stated_encoding
from chuviet.integrations.server.files.order import Order, Upload
from chuviet.integrations.server.files.progress import Progress
from chuviet.integrations.server.models import Models
from chuviet.tasks.restorer import restoring_task

# How many times the limit on size a DOCX or XLSX may be when it is unpacked.
UNPACKED_TIMES = 15
_SUFFIX = re.compile(r"\.[a-z\d]{1,10}\Z", re.ASCII)


class Job:
    def __init__(self, order: Order, folder: Path, models: Models, threads: int, progress: Progress) -> None:
        self.order, self.folder, self.progress = order, folder, progress
        self._models, self._threads = models, threads
        # Of the user's name for a file, only the suffix reaches the disk.
        self.uploads = {
            folder / f"{number}-upload{''.join(_SUFFIX.findall(upload.name.lower()))}": upload
            for number, upload in enumerate([order.file, *order.memory])
        }
        self.source, *self.memory = self.uploads

    def store(self, max_bytes: int) -> None:
        for path, upload in self.uploads.items():
            _check_packing(path, upload, UNPACKED_TIMES * max_bytes)
            path.write_bytes(upload.data)
        _check_name(self.source, self.order.file)

    @property
    def encoding(self) -> str:
        return stated_encoding(self.source) or self.order.encoding

    def document_format(self) -> Format | None:
        """None for plain text and for a table, which JSON Lines is under any name."""
        kind, blocks = named_format(self.source), read_blocks(self.source, self.encoding, verbatim=True)
        return None if kind == "json" and is_json_lines(blocks, even_one=False)[0] else kind

    def read(self, take: Callable[[Paragraph], None]) -> None:
        """Each paragraph of a document."""

        def rewrite(paragraphs: list[Paragraph]) -> list[str]:
            self.progress.report("reading")
            for paragraph in paragraphs:
                if paragraph.text.strip(" \t\r\ufeff"):
                    take(paragraph)
            return [paragraph.text for paragraph in paragraphs]

        reading = Task(bytes, paragraphs=rewrite, lines=rewrite, converts=self.order.repair)
        for _ in FileJob(reading, self.options(())._replace(threads=1), self.source, None).result()[1]:
            pass

    def options(self, column: Sequence[str]) -> FileOptions:
        order = self.order
        return FileOptions(
            column,
            order.into,
            order.sheet,
            wrapped=order.wrapped,
            encoding=self.encoding,
            threads=self._threads,
            headless=order.header is False,
        )

    def task(
        self, review: Path | None = None, on_review_row: Callable[[int, int], None] = lambda done, total: None
    ) -> Task:
        if self.order.repair:
            return Task(self._models.repairer()._repair_block, converts=True)
        restorer = self._models.restorer()
        return restoring_task(
            restorer._remake(memory=self.memory) if self.memory else restorer, self.source, None,
            headers=True, together=False, review=review, keeps_input=bool(self.order.into),
            threads=self._threads, on_review_row=on_review_row,
        )  # fmt: skip


def _check_packing(path: Path, upload: Upload, max_unpacked: int) -> None:
    """The readers' own limits are for someone's own machine. A stream does not even tell its size."""
    if any(upload.data.startswith(signatures) for *_, signatures in COMPRESSIONS):
        raise InputError(f"{path} is compressed; unpack it first")
    if sum(entry.file_size for entry in _entries(upload)) > max_unpacked:
        raise InputError(f"{path}: unpacked, it is larger than the limit of {max_unpacked:,} bytes")


def _check_name(path: Path, upload: Upload) -> None:
    """The result is saved under the same suffix, and would not open."""
    parts = {entry.filename for entry in _entries(upload)}
    if "xl/workbook.xml" in parts and named_kind(path) != XLSX:
        raise InputError(f"{path} is an Excel workbook; rename it so that it ends in .xlsx")
    if "word/document.xml" in parts and named_format(path) != "docx":
        raise InputError(f"{path} is a Word document; rename it so that it ends in .docx")


def _entries(upload: Upload) -> list[zipfile.ZipInfo]:
    # Damage is left to the reader, which knows what the file should have been.
    with suppress(zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
        return zipfile.ZipFile(BytesIO(upload.data)).infolist()
    return []
