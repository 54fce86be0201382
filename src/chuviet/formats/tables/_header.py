"""Telling a table's header from a title, a label or a value with the same word, and from a second header."""

import re
from collections.abc import Container, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeAlias

from chuviet.errors import InputError
from chuviet.formats.tables._table import bare, fitting, folded, listed

Row: TypeAlias = Sequence[str]

HEADER_ROWS = 100
_PREAMBLE_ROWS = 20
_VALUE = re.compile(r"\s*+[-+(]?\d[-\d.,/: ]*+[%)]?\s*+")  # a number, a date or a time
_YEAR = re.compile(r"\s*(?:19|20)\d\d\s*")  # which often names a column
_WORD = re.compile(r"[^\W\d_]{2}")
# One bare syllable.
_LIKE_A_PERSON = re.compile(r"[b-df-hj-np-tv-xz]{0,3}[aeiouy]{1,3}(?:ng|nh|ch|[cmnpt])?")
# Model-written, and without marks.
_USUAL_NAME = re.compile(
    r"(?:ma|ten|ho ten|ho va ten|loai|nhom)(?: (?:hang|hang hoa|san pham|sp|khach hang|kh|nhan vien|nv|don))?"
    r"|stt|sdt|dvt|so luong|so tien|don gia|thanh tien|don vi(?: tinh)?|(?:so )?dien thoai|dia chi|ghi chu"
    r"|ngay(?: sinh)?|noi dung|dien giai|mo ta|trang thai|san pham|khach hang|gioi tinh|chuc vu"
    r"|(?:\w+ )?(?:id|name|code|date|address)|email|phone|notes?|description|status|price|quantity|amount"
)


class Header(NamedTuple):
    row: int
    column: int
    among_data: bool
    """It follows a row that is as full, and nothing under it shows that it is a header."""
    names: Row


def find_header(rows: Sequence[Row], wanted: Sequence[str]) -> Header | None:
    """Which of a table's first rows, empty ones included, is the header with most of the `wanted` names.

    In a header of two rows, it is the lower one, and takes from above the names that stand over nothing.
    """
    headers = list(filter(None, (_find_name(rows, name) for name in wanted)))
    tops = {header.row for header in headers}
    for header in [header for header in headers if header.row - 1 in tops]:
        pairs = zip_longest(header.names, rows[header.row - 1], fillvalue="")
        headers.append(header._replace(names=[name if name.strip() else above for name, above in pairs]))
    return min(headers, key=lambda header: len(lacking(header.names, wanted)), default=None)


def lacking(names: Row, wanted: Sequence[str]) -> list[str]:
    return [name for name in wanted if not fitting(names, name)]


def _find_name(rows: Sequence[Row], name: str) -> Header | None:
    best: Header | None = None
    fullest = fullest_since_gap = 0
    for index, row in enumerate(rows):
        count = len(_filled(row))
        is_data = fullest >= count and _has_values(row) and not _VALUE.fullmatch(name)
        if count and not is_data and (columns := fitting(row, name)):
            under = next(filter(_filled, rows[index + 1 :]), ())
            among_data = fullest_since_gap >= count and not _heads_values(row, under)
            found = Header(index, columns[0], among_data, row)
            if best is None or _outranks(found, best, rows):
                best = found
        fullest, fullest_since_gap = max(fullest, count), max(fullest_since_gap, count) if count else 0
    return best


def _outranks(later: Header, earlier: Header, rows: Sequence[Row]) -> bool:
    """Whether `earlier` is only part of a preamble. If it is a table's header, `later` starts another."""
    row, filled = rows[earlier.row], _filled(rows[earlier.row])
    between = list(filter(_filled, rows[earlier.row + 1 : later.row]))
    wider = len(_filled(rows[later.row])) > len(filled)
    if later.among_data or _has_values(rows[later.row]) or len(between) > _PREAMBLE_ROWS:
        return False
    if not (wider or later.column != earlier.column):
        return False
    if earlier.among_data or not between or len(filled) == 1 or _has_values(row):
        return True
    # A preamble has labels, each with its value to the right.
    labels = filled[::2]
    return any(cell.rstrip().endswith(":") for cell in row) or (
        len(filled) % 2 == 0
        and earlier.column in labels
        and not any(_VALUE.fullmatch(_cell(other, column)) for other in between for column in labels)
    )


def likely_header(rows: Sequence[Row]) -> Row:
    """Without a name to go by: the first row that is about as full as most."""
    counts = [len(_filled(row)) for row in rows]
    ordered = sorted(filter(None, counts)) or [1]
    usual = ordered[len(ordered) // 2] * 2 / 3
    return next((row for row, count in zip(rows, counts, strict=True) if count >= usual), ())


def numbered_names(rows: Sequence[Row]) -> list[str]:
    """For the columns of a table that has no header."""
    return [f"#{number + 1}" for number in range(max(map(len, rows[:HEADER_ROWS]), default=0))]


def is_usual_name(name: str) -> bool:
    return bool(_USUAL_NAME.fullmatch(_plain(name)))


def is_one_column(rows: Sequence[Row]) -> bool:
    """Whether what split the rows is only punctuation: a usual name stands alone over rows of any length."""
    first, *others = list(filter(_filled, rows)) or [()]
    if len(first) > 1 or len(set(map(len, others))) < 2 or not is_usual_name(first[0]):
        return False
    return not any(map(is_usual_name, likely_header(others)))


def refuse_sub_columns(header: Row, under: Row, column: int, place: str, end: int | None = None) -> None:
    """Refuse a name that spans several columns, each with a name of its own `under` it.

    `end` is after the last column that the name's cell is merged over, where the format says so.
    """
    named = _filled(header)
    if end is None:
        end = next((index for index in named if index > column), len(under))
        # The names that span nothing have only the empty half of their own cell under them.
        alone = [
            index for index in named if index != column and (index + 1 in named or index + 1 >= len(under))
        ]
        if not alone or any(_cell(under, index).strip() for index in alone) or _has_values(under):
            return
    if len(_filled(under[column:end])) > 1:
        raise InputError(
            f"{place}: {header[column].strip()!r} stands over the columns {listed(under[column:end])}; "
            "give one of those to --column"
        )


class SecondHeaderWatch:
    """Refuses a table that has another one under it. Empty rows alone end nothing.

    It must see each row while it is `alert`, each empty row, and each with one of `spellings` in the columns.
    """

    def __init__(self, header: Row, columns: Sequence[int], remedy: str) -> None:
        names = [name for name in header if name.strip()]
        forms = (str, str.strip, str.lower, str.upper, str.title, str.capitalize)
        self.spellings = {form(name) for name in names for form in forms}
        self._names, self._remedy = set(map(folded, names)), remedy
        self._header, self._columns = list(map(folded, header)), columns
        self._rows_seen = 0
        self._columns_with: dict[bool, set[int]] = {True: set(), False: set()}  # values, and text
        self._after_gap = self._has_adjacent_rows = False
        self._suspect: tuple[Row, str, bool] | None = None

    @property
    def alert(self) -> bool:
        return self._rows_seen < HEADER_ROWS or self._after_gap or self._suspect is not None

    def see(self, row: Row, place: str, *, stands_out: bool = False) -> None:
        """A row `stands_out` if it is laid out like a header, or unlike the rows of this table."""
        filled = _filled(row)
        if not filled:
            self._after_gap = True
            return
        if self._suspect and self._heads(self._suspect[0], row, stands_out=self._suspect[2]):
            raise self.refusal(self._suspect[1])
        self._suspect = None
        if self._after_gap and len(filled) == 1 < len(self._names):
            return  # perhaps the next table's title
        # Where an empty row follows every row, it sets nothing apart.
        set_apart = self._after_gap and self._has_adjacent_rows
        self._has_adjacent_rows |= not self._after_gap
        self._after_gap = False
        cells = [_cell(row, column) for column in self._columns]
        if (set_apart or not self.spellings.isdisjoint(cells)) and not _has_values(row):
            repeated = self._repeated(row)
            # "Ho" is also a family name.
            telling = [column for column in repeated if len(folded(row[column])) > 2]
            named = any(folded(row[at]) == self._header[at] for at in telling if at in self._columns)
            if len(repeated) > 1 or (set_apart and (named or _has_usual_names(row))):
                raise self.refusal(place)
            if len(filled) > 1 and (set_apart or telling):
                self._suspect = row, place, stands_out and set_apart
        if self._rows_seen < HEADER_ROWS:
            self._rows_seen += 1
            for column in () if self._suspect else filled:
                self._columns_with[bool(_VALUE.fullmatch(row[column]))].add(column)

    def _repeated(self, row: Row) -> list[int]:
        """The cells that repeat a name. One like "Quan" must be in its own column, or among all others."""
        names = list(map(folded, row))
        has_all = self._names <= set(names)
        return [
            column
            for column, name in enumerate(names)
            if name in self._names
            and (has_all or name == _cell(self._header, column) or not _LIKE_A_PERSON.fullmatch(name))
        ]

    def refusal(self, place: str) -> InputError:
        return InputError(f"{place}: a second header starts another table here; {self._remedy}")

    def _heads(self, row: Row, under: Row, *, stands_out: bool) -> bool:
        filled, count = _filled(row), len(_filled(under))
        if stands_out and count == len(filled) == filled[-1] - filled[0] + 1:
            return True
        mixed = self._columns_with[True] & self._columns_with[False]
        return len(filled) >= count and _heads_values(row, under, skipped=mixed)


def _heads_values(row: Row, under: Row, skipped: Container[int] = ()) -> bool:
    return any(
        _VALUE.fullmatch(value) and _WORD.search(name) and column not in skipped
        for column, (name, value) in enumerate(zip(row, under, strict=False))
    )


def _has_usual_names(row: Row) -> bool:
    names = [_plain(row[index]) for index in _filled(row)]
    return len(set(names)) > 1 and all(map(_USUAL_NAME.fullmatch, names))


def _plain(name: str) -> str:
    return bare(folded(name.replace("_", " "))).decode()


def _has_values(row: Row) -> bool:
    return any(_VALUE.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in row)


def _filled(row: Row) -> list[int]:
    return [index for index, cell in enumerate(row) if cell.strip()]


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""
