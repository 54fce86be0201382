"""A Word document as the zip archive that it is: finding its text, and copying it with that changed."""

import io
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from lzma import LZMAError
from urllib.parse import unquote

from chuviet.errors import InputError
from chuviet.formats.documents._docx_styles import Styles
from chuviet.formats.documents._docx_text import TextReader
from chuviet.formats.documents._docx_xml import elements
from chuviet.formats.documents._kinds import SAVE_AS
from chuviet.formats.documents._prose import Part

MAX_UNPACKED_BYTES = 2 << 30
MAX_XML_BYTES = 256 << 20
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, NotImplementedError, ValueError, OSError)
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml."
_DRAWING = "application/vnd.openxmlformats-officedocument.drawingml."
_BODIES = (
    f"{_WORD}document.main+xml",
    f"{_WORD}template.main+xml",
    "application/vnd.ms-word.document.macroenabled.main+xml",
    "application/vnd.ms-word.template.macroenabledtemplate.main+xml",
)
_OTHER_PROSE = (
    *(f"{_WORD}{kind}+xml" for kind in ("header", "footer", "footnotes", "endnotes", "comments")),
    f"{_WORD}document.glossary+xml",
    f"{_DRAWING}chart+xml",
    f"{_DRAWING}diagramdata+xml",
    "application/vnd.ms-office.drawingml.diagramdrawing+xml",
)


def edited_docx(
    source: bytes,
    name: str,
    edit: Callable[[Iterable[Part]], Iterator[bytes]],
    *,
    converts: bool = False,
    family: str | None = None,
) -> Iterator[bytes]:
    """Text in an old font is refused, unless `edit` `converts` it.

    If it converts from one `family` of fonts, and the document's fonts show where, it gets only that text.
    """
    if source.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} has a password, or is in the old .doc format; {SAVE_AS}, with no password")
    if not source.startswith(b"PK"):
        raise InputError(f"{name} is not DOCX, whatever its name says; {SAVE_AS}")
    package = _Package(source, name)
    bodies, others = package.of_type(_BODIES), package.of_type(_OTHER_PROSE)
    if not bodies:
        raise InputError(f"{name} is an archive, but not a Word document; {SAVE_AS}")
    # Building blocks have styles of their own, under a longer name.
    sheets = sorted(package.of_type([f"{_WORD}styles+xml"]), key=lambda entry: len(entry.filename))
    styles = Styles(elements(*package.xml(sheets[0])) if sheets else [])
    texts = [
        (*package.xml(entry), "" if entry in bodies else f"{_stem(entry)}, ") for entry in bodies + others
    ]
    if family and not any(TextReader(*text, styles).has_old_letters() for text in texts):
        family = None

    def part(reader: TextReader) -> Part:
        if family:
            return reader.part(reader.in_family(family))
        return reader.part(reader.paragraphs() if converts else reader.in_unicode(name))

    parts = (part(TextReader(*text, styles)) for text in texts)
    yield package.copied(dict(zip(bodies + others, edit(parts), strict=True)))


def _stem(entry: zipfile.ZipInfo) -> str:
    return entry.filename.rpartition("/")[2].removesuffix(".xml")


class _Package:
    def __init__(self, source: bytes, name: str) -> None:
        self._name, self._xml_bytes = name, 0
        with self._damage():
            self._archive = zipfile.ZipFile(io.BytesIO(source))
        entries = self._archive.infolist()
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise InputError(f"{name}: unpacked, it is larger than the limit of 2 GiB")
        if any(entry.flag_bits & 1 for entry in entries):
            raise InputError(f"{name} has a password; {SAVE_AS}, with no password")
        parts = {_part_name(entry.filename): entry for entry in entries}
        self._types: dict[zipfile.ZipInfo, str] = {}
        if listing := parts.get("[content_types].xml"):
            facts = [attributes for _, attributes in elements(*self.xml(listing))]
            types = {
                _part_name(fact.get("PartName", fact.get("Extension", ""))): fact.get("ContentType", "")
                for fact in facts
            }
            for part, entry in parts.items():
                self._types[entry] = types.get(part, types.get(part.rpartition(".")[2], "")).lower()

    def of_type(self, types: Iterable[str]) -> list[zipfile.ZipInfo]:
        return [entry for entry, kind in self._types.items() if kind in types]

    def xml(self, entry: zipfile.ZipInfo) -> tuple[bytes, str]:
        """With its name for a message."""
        self._xml_bytes += entry.file_size
        if self._xml_bytes > MAX_XML_BYTES:
            raise InputError(f"{self._name}: its text and formatting are larger than the limit of 256 MiB")
        with self._damage(), self._archive.open(entry) as file:
            return file.read(entry.file_size + 1), f"{self._name}, part {entry.filename!r}"

    def copied(self, changed: dict[zipfile.ZipInfo, bytes]) -> bytes:
        packed = io.BytesIO()
        with self._damage(), zipfile.ZipFile(packed, "w") as archive:
            archive.comment = self._archive.comment
            for old in self._archive.infolist():
                new = zipfile.ZipInfo(old.filename, old.date_time)
                new.compress_type = zipfile.ZIP_DEFLATED if old.compress_type else zipfile.ZIP_STORED
                new.create_system, new.external_attr = old.create_system, old.external_attr
                if old in changed:
                    archive.writestr(new, changed[old], compresslevel=3)
                    continue
                with self._archive.open(old) as data, archive.open(new, "w") as file:
                    shutil.copyfileobj(data, file)
        return packed.getvalue()

    @contextmanager
    def _damage(self) -> Iterator[None]:
        try:
            yield
        except _ZIP_ERRORS as error:
            raise InputError(
                f"{self._name}: the document is damaged or cut short ({error}); if you can, {SAVE_AS}"
            ) from None


def _part_name(path: str) -> str:
    """Letter case and percent signs make no difference to a part's name."""
    return unquote(path).replace("\\", "/").lstrip("/").lower()
