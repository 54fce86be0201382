"""A table's header and first rows, for someone who has yet to choose among its columns."""

from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path
from typing import NamedTuple

from chuviet._files import content_suffix, name_of, read_blocks
from chuviet.errors import InputError
from chuviet.formats.tables._csv import csv_first_rows
from chuviet.formats.tables._editing import SAMPLE_ROWS, is_workbook
from chuviet.formats.tables._header import (
    HEADER_ROWS,
    is_usual_name,
    likely_header,
    numbered_names,
    refuse_sub_columns,
)
from chuviet.formats.tables._json_rows import json_first_rows
from chuviet.formats.tables._kinds import JSON_LINES, named_kind

_TITLE_ROWS = 4


class Sample(NamedTuple):
    sheet: str | None
    names: list[str]
    rows: list[list[str]]
    """Each is as long as `names`."""
    headless: "Sample | None" = None
    """The same table if its first row is data too, where the format allows that."""


def read_samples(path: Path, encoding: str) -> list[Sample]:
    """One for the table, or for each visible sheet of a workbook. Empty ones are left out."""
    blocks, count = read_blocks(path, encoding, size=1 << 16, verbatim=True), HEADER_ROWS + SAMPLE_ROWS
    if is_workbook(path):
        samples = [_both_ways(sheet, rows, rows) for sheet, rows in _sheets(path, count)]
    elif named_kind(path) == JSON_LINES:
        names, *rows = json_first_rows(blocks, name_of(path), SAMPLE_ROWS)
        samples = [Sample(None, names, rows)]
    else:
        separator = "\t" if content_suffix(path) == ".tsv" else ","
        samples = [_both_ways(None, *csv_first_rows(blocks, separator, count))]
    return [sample for sample in samples if sample.names]


def _sheets(path: Path, count: int) -> Iterator[tuple[str, list[list[str]]]]:
    from chuviet.formats.tables.workbook._header import shown_rows
    from chuviet.formats.tables.workbook._package import open_package

    with open_package(path) as package:
        shared = package.shared_strings()
        for sheet in package.sheets():
            if not sheet.hidden:
                yield sheet.name, [row for _, row in islice(shown_rows(package, sheet, shared), count)]


def _both_ways(sheet: str | None, with_header: list[list[str]], without: list[list[str]]) -> Sample:
    return _under_header(sheet, with_header)._replace(
        headless=_sample(sheet, numbered_names(without), without)
    )


def _sample(sheet: str | None, names: list[str], rows: list[list[str]]) -> Sample:
    filled = [row for row in rows if "".join(row).strip()][:SAMPLE_ROWS]
    return Sample(sheet, names, [(row + [""] * len(names))[: len(names)] for row in filled])


def _under_header(sheet: str | None, rows: list[list[str]]) -> Sample:
    names = list(likely_header(rows[:HEADER_ROWS]))
    if not names:
        return Sample(sheet, [], [])
    if len(names) == 1:  # a title is then as full as the header
        names = next((row for row in rows[:_TITLE_ROWS] if len(row) == 1 and is_usual_name(row[0])), names)
    at = rows.index(names)
    if at and _lacks_name_of_numbers(rows[at - 1], names):
        at -= 1
        names = rows[at]
    if at + 1 < len(rows) and _has_sub_columns(names, rows[at + 1]):
        at += 1
    if at and _has_sub_columns(rows[at - 1], rows[at]):
        pairs = zip_longest(rows[at], rows[at - 1], fillvalue="")
        names = [name if name.strip() else above for name, above in pairs]
    return _sample(sheet, names, rows[at + 1 :])


def _lacks_name_of_numbers(row: list[str], under: list[str]) -> bool:
    """As pandas writes a header over its index."""
    return under[0].isdigit() and len(row) == len(under) and not row[0] and all(row[1:])


def _has_sub_columns(row: list[str], under: list[str]) -> bool:
    try:
        for column, name in enumerate(row):
            if name.strip() and not "".join(row[column + 1 : column + 2]).strip():
                refuse_sub_columns(row, under, column, "")
    except InputError:
        return True
    return False
