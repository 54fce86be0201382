"""Reading the cells of a table that is not to be changed."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path

from chuviet._files import name_of, read_blocks
from chuviet.formats.tables._editing import is_workbook, text_table
from chuviet.formats.tables._table import Columns, find_name


def read_columns(path: Path, required: str, optional: str) -> Iterator[tuple[str, str, str]]:
    """Each row's place, and its two cells. The second is empty if the table lacks that column."""
    name, width = name_of(path), 1

    def context(header: Sequence[str], chosen: Sequence[int]) -> list[int]:
        nonlocal width
        found = [index for index in [find_name(header, optional, name)] if index is not None]
        width += len(found)
        return found

    columns = Columns([required], context=context)
    if is_workbook(path):
        yield from _in_workbook(path, columns)
        return
    _, batches = text_table(path, read_blocks(path, _encoding(path), verbatim=True), columns, as_lines=True)
    for batch in batches:
        texts = batch.texts
        others = texts[1::width] if width > 1 else [""] * len(texts)
        for place, text, other in zip(batch.places(), texts[::width], others, strict=True):
            yield f"{name}, {place}", text, other


def _in_workbook(path: Path, columns: Columns) -> Iterator[tuple[str, str, str]]:
    from chuviet.formats.tables.workbook._cells import shown_row
    from chuviet.formats.tables.workbook._header import choose_header
    from chuviet.formats.tables.workbook._package import open_package

    with open_package(path) as package:
        shared = package.shared_strings()
        header = choose_header(package, shared, columns, None, several="keep one, or save each as a file")
        for number, cells in package.rows(header.sheet):
            if number > header.row:
                row = dict(enumerate(shown_row(cells, shared), 1))
                text, other, *_ = *(row.get(column, "") for column in header.columns), ""
                yield f"{package.name}, row {number}", text, other


def _encoding(path: Path) -> str | None:
    """Excel's "Unicode Text" is UTF-16, and says so."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return "utf-16" if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else None
