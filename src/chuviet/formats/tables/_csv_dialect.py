"""How a CSV file's cells are set apart, quoted and written."""

import re
from collections.abc import Iterator
from itertools import islice

from chuviet.errors import InputError
from chuviet.formats.tables._formulas import is_formula, would_run

ENDING = r"\r\n|\n|\r|\Z"
_RARE_IN_TEXT = "\t|"
_QUOTED = re.compile(r'( *)"((?>[^"]*+(?:""[^"]*+)*))"( *)')


class Dialect:
    def __init__(self, separator: str, *, splits: bool = True, quotes: bool = True) -> None:
        """Unless it `splits`, the table has one column, and the separator is only for adding another.

        Without `quotes`, a quotation mark is a character like any other.
        """
        self.separator, self.splits, self.quotes = separator, splits, quotes
        self.trusted = not quotes or separator not in _RARE_IN_TEXT
        """Whether a quoted cell that holds the separator is surely one cell, and not two stray quotes."""
        stop = re.escape(separator) if splits else ""
        self.between = stop or "(?!)"
        end = rf"(?![^{stop}\r\n])"
        one_line = r'"(?>[^"\r\n]*+(?:""[^"\r\n]*+)*)"'
        kinds = (
            rf'[^" {stop}\r\n][^{stop}\r\n]*+',
            rf'"(?>[^"]*+(?:""[^"]*+)*)" *?{end}',
            # `"Sao" la gi` is text. Over several lines, such a cell means that a quote was never closed.
            rf"{one_line}[^{stop}\r\n]*+",
            *([rf" ++{one_line} *+{end}"] if separator != " " else []),
            rf'(?!")[^{stop}\r\n]*+',
        )
        self.cell = f"(?>{'|'.join(kinds)})" if quotes else rf"[^{stop}\r\n]*+"
        self._cell_and_end = re.compile(f"({self.cell})(?:({self.between})|{ENDING})")
        self._special = re.compile(rf'["\r\n{re.escape(separator)}]')

    def rows(self, text: str) -> Iterator[tuple[list[str], int]]:
        """Each row's cells as written and its start, up to any open quote."""
        cells: list[str] = []
        start = position = 0
        while (cells or position < len(text)) and (match := self._cell_and_end.match(text, position)):
            cells.append(match[1])
            position = match.end()
            if not match[2]:
                yield cells, start
                cells, start = [], position

    def text(self, cell: str) -> str:
        return cell_text(cell) if self.quotes and '"' in cell else cell

    def needs_quotes(self, text: str) -> bool:
        return bool(self._special.search(text))

    def open_quote(self, text: str) -> int | None:
        """Where the first cell starts that has no proper end."""
        position = 0
        while position < len(text) and (match := self._cell_and_end.match(text, position)):
            position = match.end()
        return position if position < len(text) else None

    def replaced(self, text: str, old: str) -> str:
        """`text` as a cell in place of `old`. A formula stays as it is, and no cell becomes one."""
        # Tests that need no regular expression come first: this runs for every row.
        if not text[:1].isalnum() or not old.lstrip('"')[:1].isalnum():
            if is_formula(was := self.text(old)):
                return old
            if would_run(text) and not would_run(was):
                text = "'" + text
        return self._written(text, old)

    def added(self, text: str, model: str) -> str:
        """`text` as a new cell, which a spreadsheet will not run. A formula is copied, not edited."""
        if not text[:1].isalnum() and would_run(text):
            text = "'" + (was if is_formula(was := self.text(model)) else text)
        return self._written(text, model)

    def _written(self, text: str, model: str) -> str:
        """`text` as a cell that is quoted like `model`, if it can be."""
        if not self.quotes:
            if self.separator in text or "\n" in text or "\r" in text:
                raise InputError(
                    f"a result holds {self.separator!r} or a line break, and the table has no quoting; "
                    "add --json, or save the table as CSV"
                )
            return text
        if '"' not in model:
            if not ('"' in text or self.separator in text or "\n" in text or "\r" in text):
                return text
        elif _simply_quoted(model):
            return quoted(text)
        elif padded := _QUOTED.fullmatch(model):
            return padded[1] + quoted(text) + padded[3]
        special = self._special.findall(text)
        if not special or (special == self._special.findall(model) and _opens(text) == _opens(model)):
            return text
        return quoted(text)


def settled_quoting(dialect: Dialect, head: str, rows: int) -> Dialect:
    """The dialect that the first `rows` of `head` show, from its header on.

    A database writes TSV with a row a line. Its quotes are part of the text, and need not come in pairs.
    """
    if dialect.trusted or '"' not in head:
        return dialect
    header, *as_quoted = [cells for cells, _ in islice(dialect.rows(head), rows) if "".join(cells).strip()]
    as_lines = [line.split(dialect.separator) for line in physical_lines(head)[1:rows]]
    if any(map(is_quoted, header)):
        dialect.trusted = True
    elif any(len(cells) != len(header) for cells in as_lines):
        shown = any(
            is_quoted(cell) and dialect.needs_quotes(cell[1:-1]) for cells in as_quoted for cell in cells
        )
        dialect.trusted = shown and all(len(cells) == len(header) for cells in as_quoted)
    elif any(cell.startswith('"') and cell.count('"') % 2 for cells in as_lines for cell in cells):
        return Dialect(dialect.separator, quotes=False)
    return dialect


def physical_lines(text: str) -> list[str]:
    return re.findall(r"[^\r\n]+", text)


def cell_text(cell: str) -> str:
    if _simply_quoted(cell):
        return cell[1:-1]
    match = _QUOTED.fullmatch(cell)
    return match[2].replace('""', '"') if match else cell


def _simply_quoted(cell: str) -> bool:
    return cell.count('"') == 2 and cell[0] == '"' == cell[-1]


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _opens(text: str) -> bool:
    return text.lstrip(" ").startswith('"')


def is_quoted(cell: str) -> bool:
    return bool(_QUOTED.fullmatch(cell))
