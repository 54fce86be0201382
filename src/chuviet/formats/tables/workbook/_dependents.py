"""Formulas, drop-downs, conditional formats and filters that look for the text of a column's cells.

What each reads is kept as whole columns. That may refuse a harmless change, and keeps the cost that of one
formula when it is filled down a million rows.
"""

import fnmatch
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from chuviet.formats.tables._formulas import Formula, Span
from chuviet.formats.tables._xml_pieces import Element
from chuviet.formats.tables.workbook._cells import Area, Text, cell_text, plain, reference, whole_number
from chuviet.formats.tables.workbook._package import Package, Sheet

_RULES = ["dataValidation", "conditionalFormatting", "x14:dataValidation", "x14:conditionalFormatting"]
_ROW_NUMBER = re.compile(r"""("[^"]*+")|(?<=[A-Z$])\d++(?![\w'!\[])""")
_CRITERION = re.compile("<>|=")
# A longer column is data, not a list of words to search for, and only its whole cells are compared.
_MAX_SEARCHED_WORDS = 1000


class Dependent(NamedTuple):
    description: str
    formula: Formula
    cells: Span | None = None
    """Where its results go."""


class SoughtTexts:
    """What the workbook looks for in `rows` of one column, and who does."""

    def __init__(
        self,
        package: Package,
        shared: Sequence[Text],
        dependents: list[Dependent],
        sheet: Sheet,
        column: int,
        rows: range,
    ) -> None:
        self._package, self._shared = package, shared
        self._sheet, self._column, self._rows = sheet.name.lower(), column, rows
        self._whole: dict[str, str] = {}
        self._parts: dict[str, str] = {}
        self._patterns: dict[re.Pattern[str], str] = {}
        self._derived = {Span(self._sheet, column, column)}
        seekers = [each for each in self._readers(dependents) if each.formula.compares]
        for description, formula, _ in seekers:
            formula.in_part |= "*" in formula.strings  # as in "*"&E1&"*"
            for string in formula.strings:
                self._add(string, description, in_part=formula.in_part)
        self._add_cells(seekers)

    def broken_by(self, old: str, new: str) -> str | None:
        """Who would no longer find a cell."""
        if not (self._whole or self._parts or self._patterns):
            return None
        old, new = old.lower(), new.lower()
        if old.strip() != new.strip() and (seeker := self._whole.get(old.strip())):
            return seeker
        for part, seeker in self._parts.items():
            if part in old and new.count(part) < old.count(part):
                return seeker
        patterns = self._patterns.items()
        return next(
            (seeker for pattern, seeker in patterns if pattern.match(old) and not pattern.match(new)), None
        )

    def _readers(self, dependents: list[Dependent]) -> list[Dependent]:
        """Those that read the column, or the results of a formula that does."""
        readers, fresh = [], set(self._derived)
        while fresh:
            reading = [_overlap(each.formula.spans, fresh) for each in dependents]
            found = [each for each, reads in zip(dependents, reading, strict=True) if reads]
            dependents = [each for each, reads in zip(dependents, reading, strict=True) if not reads]
            readers += found
            fresh = {each.cells for each in found if each.cells} - self._derived
            self._derived |= fresh
        return readers

    def _add(self, text: str, seeker: str, *, in_part: bool) -> None:
        text = text.lower()
        self._whole.setdefault(text.strip(), seeker)
        if operator := _CRITERION.match(text):
            self._whole.setdefault((text := text[operator.end() :]).strip(), seeker)
        if in_part and text:
            self._parts.setdefault(text, seeker)
        if ("*" in text or "?" in text) and len(self._patterns) < _MAX_SEARCHED_WORDS:
            pattern = f"*{text}*" if in_part else text
            self._patterns.setdefault(re.compile(fnmatch.translate(pattern.replace("[", "[[]"))), seeker)

    def _add_cells(self, seekers: list[Dependent]) -> None:
        """A criterion may stand in another cell, and a lookup or a drop-down has a list of them."""
        spans: dict[Span, Dependent] = {}
        for seeker in sorted(seekers, key=lambda each: not each.formula.in_part):
            for span in seeker.formula.spans:
                # A range around the column is a table to look in, not a list of what to look for.
                ours = span.holds(self._sheet, self._column)
                spans.setdefault(Span(self._sheet, self._column, self._column) if ours else span, seeker)
        for sheet in self._package.sheets():
            name = sheet.name.lower()
            if here := [(span, seeker) for span, seeker in spans.items() if span.sheet in (None, name)]:
                for column, texts in self._texts(sheet, [span for span, _ in here]).items():
                    seeker = next(seeker for span, seeker in here if span.holds(name, column))
                    in_part = seeker.formula.in_part and len(texts) <= _MAX_SEARCHED_WORDS
                    for text in texts:
                        self._add(text, seeker.description, in_part=in_part)

    def _texts(self, sheet: Sheet, spans: list[Span]) -> dict[int, set[str]]:
        """By column, those that will not change."""
        name, texts = sheet.name.lower(), dict[int, set[str]]()
        wanted = {column for span in set(spans) for column in range(span.left, span.right + 1)}
        derived = {column for column in wanted if any(span.holds(name, column) for span in self._derived)}
        for number, cells in self._package.rows(sheet):
            for column in wanted.intersection(cells):
                cell = cells[column]
                if (name, column) == (self._sheet, self._column) and number in self._rows:
                    continue
                if not (column in derived and cell.child("f")) and (text := cell_text(cell, self._shared)):
                    texts.setdefault(column, set()).add(plain(text))
        return texts


def _overlap(some: set[Span], others: set[Span]) -> bool:
    return any(
        one.sheet in (None, other.sheet) and one.left <= other.right and other.left <= one.right
        for one in some
        for other in others
    )


def dependents_of(package: Package) -> Iterator[Dependent]:
    names = _Names(package)
    for sheet in package.sheets():
        for dependent in _in_sheet(package, sheet):
            names.resolve(dependent.formula)
            yield dependent


def _in_sheet(package: Package, sheet: Sheet) -> Iterator[Dependent]:
    name, place = sheet.name.lower(), f"of sheet {sheet.name!r}"
    for table in package.tables(sheet).values():
        yield from _filters(table.child("autoFilter"), name, place)
    tags = package.tags_among(sheet.part, ["f", "formula", "formula1", "filterColumn"])
    if "f" in tags:
        seen = set()
        for number, cells in package.rows(sheet):
            for column, cell in cells.items():
                if not ((written := cell.child("f")) and written.text):
                    continue
                if (key := (column, _ROW_NUMBER.sub(r"\1", written.text))) not in seen:
                    seen.add(key)
                    formula = Formula(written.text, name)
                    # A shared formula is written once, and moves right with each cell that has it.
                    more = max(0, Area.of(written).right - column)
                    formula.spans = {span._replace(right=span.right + more) for span in formula.spans}
                    description = f"the formula in {reference(column, number)} {place}"
                    yield Dependent(description, formula, Span(name, column, column + more))
    for piece in package.pieces(sheet.part, [*_RULES, "autoFilter"]) if tags else ():
        for element in piece.elements:
            yield from (_filters if element.name == "autoFilter" else _rules)(element, name, place)


def _filters(element: Element | None, sheet: str, place: str) -> Iterator[Dependent]:
    for each in element.descendants("filterColumn") if element else ():
        assert element
        column = Area.of(element).left + whole_number(each.attributes.get("colId", "0"))
        formula = Formula("=", sheet)
        formula.spans = {Span(sheet, column, column)}
        formula.strings = {
            kept.attributes.get("val", "") for kept in each.descendants("filter", "customFilter")
        }
        yield Dependent(f"the filter {place}", formula)


def _rules(element: Element, sheet: str, place: str) -> Iterator[Dependent]:
    cells = element.attributes.get("sqref") or " ".join(each.text for each in element.descendants("sqref"))
    for rule in list(element.descendants("cfRule")) or [element]:
        kind = rule.attributes.get("type")
        written = [each.text for each in rule.descendants("formula", "formula1", "f")]
        # These two compare their own cells, and do not say so in their formula.
        formula = Formula(",".join([*written, f"={cells}"] if kind in ("list", "cellIs") else written), sheet)
        if kind == "list":
            formula.strings = {item for string in formula.strings for item in string.split(",")}
        what = "drop-down" if kind == "list" else "validation" if rule is element else "conditional format"
        first = "".join(islice(re.findall(r"[\w:$]+", cells), 1))[:30]
        yield Dependent(f"the {what} on {first} {place}", formula)


class _Names:
    """What the workbook's defined names and tables stand for."""

    def __init__(self, package: Package) -> None:
        self._defined: dict[str, list[Formula]] = {}
        for element in package.elements(package.workbook, "definedName"):
            name = element.attributes.get("name", "").lower()
            self._defined.setdefault(name, []).append(Formula(element.text, None))
        self._tables = {
            table.attributes.get("displayName", "").lower(): (sheet.name.lower(), table)
            for sheet in package.sheets()
            for table in package.tables(sheet).values()
        }

    def resolve(self, formula: Formula) -> None:
        waiting = list(formula.names)
        while waiting:
            name, parts = waiting.pop()
            if name in self._tables:
                formula.spans.add(self._table_span(*self._tables[name], parts))
            for meaning in self._defined.get(name, ()):
                waiting += meaning.names - formula.names
                formula.names |= meaning.names
                formula.spans |= meaning.spans
                formula.strings |= meaning.strings
                formula.compares |= meaning.compares
                formula.in_part |= meaning.in_part

    @staticmethod
    def _table_span(sheet: str, table: Element, parts: str) -> Span:
        area = Area.of(table)
        named = re.split(r"[\[\]]", parts.replace("'", "").lower())
        columns = [
            column
            for column, each in enumerate(table.descendants("tableColumn"), area.left)
            if each.attributes.get("name", "").replace("'", "").lower() in named
        ] or [area.left, area.right]
        return Span(sheet, min(columns), max(columns))
