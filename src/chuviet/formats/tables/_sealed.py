"""A new table of text for a person to edit, with a checksum that tells whether they have.

A workbook's checksum is the comment of its archive. CSV has no such place, so there it is white space at the
end of the last cell. A spreadsheet that saves the file breaks either.
"""

import codecs
import csv
import io
import re
import zlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from chuviet._files import atomic_file, check_output
from chuviet.errors import InputError

_SUFFIXES = (".xlsx", ".csv")
_COMMENT = b"chuviet %08x"
_COMMENT_BYTES = len(_COMMENT % 0)
_BITS = str.maketrans("01", " \xa0")
_CSV_SEAL = re.compile(rb'((?: |\xc2\xa0){32})"\r\n\Z')
_SURROGATE = re.compile("[\ud800-\udfff]")
_DATE_WORDS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|thg|thang|tháng|am|pm|a|p|sa|ch"
# What a spreadsheet would take for a formula, a date, a time or a truth value.
_NOT_TEXT = re.compile(
    r"[\s\ufeff]*+[-=+@－＝＋＠]|[\t\r]"
    rf"|\s*+(?:true|false)\s*+\Z|(?=.*\d)(?:[\W\d]|(?:{_DATE_WORDS})(?![a-z]))++\Z",
    re.IGNORECASE,
)


def check_untouched(path: Path, header: Sequence[str]) -> None:
    """Refuse a file that may hold somebody's work."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"cannot write {path}: its name must end in .xlsx or .csv")
    check_output(path)
    if path.is_file() and (data := path.read_bytes()) and not (_is_sealed(data) or data == _csv([header])):
        raise InputError(
            f"{path} has been edited, or chuviet did not write it, and the review would overwrite it; "
            "choose another name, or delete it first"
        )


def write_sealed(path: Path, rows: Sequence[Sequence[str]], widths: Sequence[int]) -> None:
    """The first of the `rows` is the header."""
    rows = [[_SURROGATE.sub("\ufffd", cell) for cell in row] for row in rows]
    data = _workbook(rows, widths) if path.suffix.lower() == ".xlsx" else _csv(rows)
    with atomic_file(path, edit=True) as file:
        file.write(data)
        check_untouched(path, rows[0])  # it may have been saved during the run


def _is_sealed(data: bytes) -> bool:
    if seal := _CSV_SEAL.search(data, max(0, len(data) - 70)):
        return seal[1] == _blanks(data[: seal.start()])
    return data[-_COMMENT_BYTES:] == _COMMENT % zlib.crc32(data[:-_COMMENT_BYTES])


def _blanks(data: bytes) -> bytes:
    return f"{zlib.crc32(data):032b}".translate(_BITS).encode()


def _csv(rows: Sequence[Sequence[str]]) -> bytes:
    text = io.StringIO()
    guarded = (["'" + cell if _NOT_TEXT.match(cell) else cell for cell in row] for row in rows)
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(guarded)
    data = codecs.BOM_UTF8 + text.getvalue().encode()
    # A seal would change the last name of a header that stands alone.
    return data if len(rows) == 1 else data[:-3] + _blanks(data[:-3]) + data[-3:]


def _workbook(rows: Sequence[Sequence[str]], widths: Sequence[int]) -> bytes:
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # so that one input gives one file
        sheet = workbook.add_worksheet("review")
        # The format for text keeps a cell text when it is typed over.
        text = workbook.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        bold = workbook.add_format({"bold": True})
        for column, width in enumerate(widths):
            sheet.set_column(column, column, width, text)
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                # XlsxWriter takes a string that ends so for its own XML, and would not escape it.
                sheet.write_string(
                    number, column, cell + " " * cell.endswith("</r>"), text if number else bold
                )
    # An archive ends with the length of its comment, and then the comment.
    data = file.getvalue()[:-2] + _COMMENT_BYTES.to_bytes(2, "little")
    return data + _COMMENT % zlib.crc32(data)
