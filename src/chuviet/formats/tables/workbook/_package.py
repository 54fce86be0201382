"""A workbook as the zip archive that it is: finding its parts, and copying it with some of them changed."""

import posixpath
import re
import shutil
import sys
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from lzma import LZMAError
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from urllib.parse import unquote

from chuviet._files import STDIN, name_of
from chuviet.errors import InputError
from chuviet.formats.tables._xml_pieces import Element, Piece, read_pieces
from chuviet.formats.tables.workbook._cells import Area, DamagedError, Text, cells_of, row_number, string_text

MAX_UNPACKED_BYTES = 4 << 30
MAX_SHARED_BYTES = 1 << 30
_BLOCK_BYTES = 1 << 20
_SAVE_AS = "open it in a spreadsheet, and save it as .xlsx or CSV"
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, NotImplementedError, UnicodeDecodeError)


class Sheet(NamedTuple):
    name: str
    part: str
    hidden: bool


class Package:
    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self.name = archive, name
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name}: unpacked, it is larger than the limit of 4 GiB")
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError(f"{name} has a password; {_SAVE_AS}, with no password")
        self._entries = {_part_name(entry.filename): entry for entry in entries}
        if len(self._entries) < len(entries) or any(entry.header_offset < 0 for entry in entries):
            raise DamagedError("its list of parts is wrong")
        self.workbook = next(iter(self.related("", "officeDocument").values()), "")
        if not self.workbook.endswith(".xml") or not any(self.elements(self.workbook, "sheet")):
            raise InputError(
                f"{name} is an archive or a document, but not XLSX; if it is a table, {_SAVE_AS}"
            )

    def pieces(self, part: str, wanted: Collection[str]) -> Iterator[Piece]:
        with self._archive.open(self._entry(part)) as file:
            yield from read_pieces(file, wanted, f"{self.name}, part {part!r}")

    def elements(self, part: str, name: str) -> Iterator[Element]:
        return (element for piece in self.pieces(part, [name]) for element in piece.elements)

    def tags_among(self, part: str, names: Collection[str]) -> set[str]:
        """Which of `names` a part may have. This is many times quicker than parsing it."""
        patterns = {
            name: re.compile(rb"%s(?<=[<:]%s)[\s>]" % (name.encode(), name.encode())) for name in names
        }
        found, tail = set[str](), b""
        with self._archive.open(self._entry(part)) as file:
            while len(found) < len(names) and (block := file.read(_BLOCK_BYTES)):
                block, tail = tail + block, (tail + block)[-100:]
                found |= {
                    name for name, pattern in patterns.items() if name not in found and pattern.search(block)
                }
        return found

    def place(self, sheet: Sheet) -> str:
        return f"{self.name}, sheet {sheet.name!r}"

    def rows(self, sheet: Sheet) -> Iterator[tuple[int, dict[int, Element]]]:
        """Each row's number, and its cells by column."""
        number = 0
        for row in self.elements(sheet.part, "row"):
            number = row_number(row, number)
            yield number, cells_of(row)

    def merged_areas(self, sheet: Sheet) -> Iterator[Area]:
        if self.tags_among(sheet.part, ["mergeCell"]):
            yield from map(Area.of, self.elements(sheet.part, "mergeCell"))

    def tables(self, sheet: Sheet) -> dict[str, Element]:
        """The ranges that are formatted as tables, by their parts."""
        parts = self.related(sheet.part, "table").values()
        return {part: table for part in parts for table in self.elements(part, "table")}

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that `part` links to, by the link's id."""
        folder, name = posixpath.split(part)
        links = posixpath.join(folder, "_rels", name + ".rels")
        if links not in self._entries:
            return {}
        return {
            link.get("Id", ""): _part_name(posixpath.join(folder, link.get("Target", "")))
            for link in (element.attributes for element in self.elements(links, "Relationship"))
            if link.get("Type", "").endswith("/" + kind)
        }

    def sheets(self) -> list[Sheet]:
        """Those with cells: a chart may also have a sheet to itself."""
        parts, sheets = self.related(self.workbook, "worksheet"), []
        for element in self.elements(self.workbook, "sheet"):
            facts = {key.rpartition(":")[2]: value for key, value in element.attributes.items()}
            if part := parts.get(facts.get("id", "")):
                sheets.append(Sheet(facts.get("name", ""), part, facts.get("state", "visible") != "visible"))
        return sheets

    def shared_strings(self) -> list[Text]:
        for part in self.related(self.workbook, "sharedStrings").values():
            if self._entry(part).file_size > MAX_SHARED_BYTES:
                raise InputError(f"{self.name}: its text is larger than the limit of 1 GiB")
            return list(map(string_text, self.elements(part, "si")))
        return []

    def copied(self, changed: Mapping[str, IO[bytes]]) -> Iterator[bytes]:
        # zipfile goes back to fill in sizes, which a pipe does not allow.
        with TemporaryFile() as packed:
            with zipfile.ZipFile(packed, "w") as archive:
                for part, old in self._entries.items():
                    new = zipfile.ZipInfo(old.filename, old.date_time)
                    new.compress_type, new.file_size = zipfile.ZIP_DEFLATED, old.file_size
                    if part in changed:
                        new.file_size = changed[part].seek(0, 2)
                        changed[part].seek(0)
                    with changed.get(part) or self._archive.open(old) as data, archive.open(new, "w") as file:
                        shutil.copyfileobj(data, file)
            packed.seek(0)
            while block := packed.read(_BLOCK_BYTES):
                yield block

    def _entry(self, part: str) -> zipfile.ZipInfo:
        if part not in self._entries:
            raise DamagedError(f"the part {part!r} is missing")
        return self._entries[part]


@contextmanager
def open_package(source: Path) -> Iterator[Package]:
    """Damage that is found inside the block becomes an InputError."""
    name = name_of(source)
    with ExitStack() as stack:
        try:
            file: IO[bytes] = sys.stdin.buffer if source == STDIN else stack.enter_context(source.open("rb"))
        except OSError as error:
            raise InputError(f"cannot read {name}: {error.strerror}") from None
        if not file.seekable():  # an archive is read from its end
            pipe, file = file, stack.enter_context(TemporaryFile())
            shutil.copyfileobj(pipe, file)
        file.seek(0)
        signature = file.read(4)
        if signature == b"\xd0\xcf\x11\xe0":
            raise InputError(
                f"{name} is in the old .xls format or has a password; {_SAVE_AS}, with no password"
            )
        if not signature.startswith(b"PK"):
            raise InputError(f"{name} is not XLSX, whatever its name says; {_SAVE_AS}")
        try:
            yield Package(stack.enter_context(zipfile.ZipFile(file)), name)
        except (DamagedError, *_ZIP_ERRORS) as error:
            raise InputError(f"{name}: the workbook is damaged or cut short: {error}") from None


def _part_name(path: str) -> str:
    """Letter case and percent signs make no difference to a part's name."""
    return posixpath.normpath(unquote(path).replace("\\", "/")).lstrip("/").lower()
