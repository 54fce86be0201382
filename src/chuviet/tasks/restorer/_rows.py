"""Restoring a table by rows: each column as what its header says, and the parts of one thing together."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, islice
from typing import TYPE_CHECKING, NamedTuple

from chuviet.formats.tables._editing import around_blanks
from chuviet.formats.tables._table import listed
from chuviet.tasks.restorer._fields import Field
from chuviet.tasks.restorer._headers import STREET_ADDRESS, Role, bears_out, family_share, role_of
from chuviet.tasks.restorer._restorer import Alternative, Answers, Restoration, RestoredSyllable, Restorer
from chuviet.tasks.restorer._spellings import CELL_BREAK, WORD
from chuviet.text import strip

if TYPE_CHECKING:
    from chuviet.tasks.restorer._review import Review

# So many different bare cells show that a column was typed without marks, and more for each marked one.
_BARE_CELLS, _BARE_FOR_MARKED = 5, 4
_THINGS = {"name": "a name", "address": "an address", "unit": "a unit of measure", None: "one text"}


class _Group(NamedTuple):
    """Columns that are read as one text, by their places among all that are read."""

    field: Field | None
    columns: Sequence[int]
    written: Sequence[int]
    stripped: Sequence[int] = ()


class RowRestorer:
    """A `RowEditor`, for one table."""

    def __init__(
        self,
        restorer: Restorer,
        *,
        headers: bool = True,
        together: bool = False,
        review: "Review | None" = None,
        answers: Answers | None = None,
        tell: Callable[[str], None] | None = None,
        source: str = "",
    ) -> None:
        """The `restorer`'s own field wins over `headers`. `tell` hears what was assumed.

        `source` starts each place in the review.
        """
        self._restorer, self._headers, self._together = restorer, headers, together
        self._review, self._answers, self._tell, self._source = review, answers, tell, source

    def context(self, header: Sequence[str], chosen: Sequence[int]) -> list[int]:
        """The other parts of the names and addresses that were chosen."""
        roles = [self._role(name) for name in header]
        things = [list(chosen)] if self._together else _things(roles, chosen)
        context = [index for thing in things for index in thing if index not in chosen]
        read = [*chosen, *context]
        self._header, self._count = header, len(chosen)
        self._names, self._roles = [header[index] for index in read], [roles[index] for index in read]
        self._things = [list(map(read.index, thing)) for thing in things]
        return context

    def _role(self, name: str) -> Role | None:
        role = role_of(name) if self._headers else None
        return role if role and self._restorer._field in (None, role.field) else None

    def prepare(self, sample: list[list[str]]) -> None:
        self._groups = [group for thing in self._things for group in self._planned(thing, sample)]
        self._restorers = {group.field: self._restorer._for_field(group.field) for group in self._groups}

    def _planned(self, columns: list[int], sample: list[list[str]]) -> Iterable[_Group]:
        roles = [self._roles[column] for column in columns]
        field = self._restorer._field or self._field(roles, [sample[column] for column in columns])
        if all(role and role.part and role.field == field for role in roles):
            columns = sorted(columns, key=lambda column: self._roles[column] or ())
            # Some lists have the family name under "first name".
            if field == "name" and family_share(sample[columns[-1]]) > family_share(sample[columns[0]]) + 0.5:
                columns[0], columns[-1] = columns[-1], columns[0]
        if self._tell and (field != self._restorer._field or (len(columns) > 1 and not self._together)):
            names, how = listed(self._names[column] for column in columns), " together" * (len(columns) > 1)
            self._tell(f"reading {names}{how} as {_THINGS[field]}; --field text turns this off")
        # Text that has marks is taken to be mostly finished, which must not hold back a column without any.
        bare = [column for column in columns if _is_bare(sample[column])]
        marked = [
            column for column in columns if column not in bare and not "".join(sample[column]).isascii()
        ]
        written = [column for column in columns if column < self._count]
        if bare and marked:
            if own := [column for column in written if column not in marked]:
                yield _Group(field, columns, own, marked)
            columns, written = marked, [column for column in written if column in marked]
        if written:
            yield _Group(field, columns, written)

    def _field(self, roles: list[Role | None], sample: list[list[str]]) -> Field | None:
        fields = {role.field for role in roles if role}
        if len(roles) == 1:
            role = roles[0]
            return role.field if role and (role.sure or bears_out(role, sample[0], self._header)) else None
        if not fields and self._headers and family_share(sample[0]) > 0.5:
            return "name"
        return fields.pop() if len(fields) == 1 else None

    def is_joined(self, source: int) -> bool:
        return any(source in thing and len(thing) > 1 for thing in self._things)

    def edit(self, columns: list[list[str]], places: Iterable[str]) -> list[list[str]]:
        places, results = list(places) if self._review else [], list(columns)
        for group in self._groups:
            cells = [
                list(map(strip, columns[at])) if at in group.stripped else columns[at] for at in group.columns
            ]
            edited = self._described(group, cells) if self._answers else self._restored(group, cells, places)
            for column, texts in zip(group.columns, edited, strict=True):
                if column in group.written:
                    results[column] = list(texts)
        return results

    def _restored(self, group: _Group, cells: list[list[str]], places: list[str]) -> list[Sequence[str]]:
        restorer, rows = self._restorers[group.field], list(zip(*cells, strict=True))
        texts = cells[0] if len(cells) == 1 else [CELL_BREAK.join(_punctuated(row, group)) for row in rows]
        if self._review:
            names = " + ".join(
                " ".join(self._names[at].split()) for at in group.columns if at in group.written
            )
            results = self._review.restore(
                restorer,
                texts,
                (f"{self._source}{place}, {names}" for place in places),
                ignored_cells=[number for number, at in enumerate(group.columns) if at not in group.written],
            )
        else:
            results = around_blanks(restorer._restore_batch, texts)
        if len(cells) == 1 or not rows:
            return [results] * len(cells)
        return list(zip(*(_parted(*pair, group) for pair in zip(results, rows, strict=True)), strict=True))

    def _described(self, group: _Group, cells: list[list[str]]) -> list[Sequence[str]]:
        assert self._answers
        (describe, nbest), results = self._answers, [list(column) for column in cells]
        for number, row in enumerate(zip(*cells, strict=True)):
            parts = _punctuated(row, group)
            whole = self._restorers[group.field].analyze(CELL_BREAK.join(parts), nbest=nbest)
            for at, start in enumerate(accumulate((len(part) + 1 for part in parts[:-1]), initial=0)):
                if row[at].strip() and group.columns[at] in group.written:
                    results[at][number] = describe(
                        _of_cell(whole, row, at, start, group) if row[1:] else whole
                    )
        return list(results)


def _things(roles: list[Role | None], chosen: Sequence[int]) -> list[list[int]]:
    """Each chosen column once, with the other parts of its name or address."""
    things: dict[object, list[int]] = {}
    for index in [*chosen, *(index for index in range(len(roles)) if index not in chosen)]:
        role = roles[index]
        key: object = (role.field, role.whose) if role and role.part else index
        others = [roles[other] for other in things.get(key, ())]
        is_taken = role and any(other and other.part == role.part for other in others)
        if index in chosen:
            things.setdefault(index if role and role.field == "name" and is_taken else key, []).append(index)
        # A column for the whole address stands alone unless the user chose it with parts.
        elif (
            not is_taken
            and any(not _is_street_address(each) for each in others)
            and not _is_street_address(role)
        ):
            things[key].append(index)
    return list(things.values())


def _is_street_address(role: Role | None) -> bool:
    return role is not None and (role.field, role.part) == ("address", STREET_ADDRESS)


def _is_bare(cells: list[str]) -> bool:
    kinds = Counter(map(str.isascii, set(filter(WORD.search, cells))))
    return kinds[True] >= _BARE_CELLS + _BARE_FOR_MARKED * kinds[False]


def _punctuated(row: Sequence[str], group: _Group) -> Sequence[str]:
    """An address has a comma after each part but the last."""
    if group.field != "address":
        return row
    filled = [at for at, cell in enumerate(row) if cell.strip()][:-1]
    return [cell + "," * (at in filled) for at, cell in enumerate(row)]


def _parted(result: str, row: Sequence[str], group: _Group) -> list[str]:
    """The cells of a text that was made of `row`."""
    parts = result.split(CELL_BREAK)
    if len(parts) > len(row):
        pieces = iter(parts)
        parts = [CELL_BREAK.join(islice(pieces, cell.count(CELL_BREAK) + 1)) for cell in row]
    given = _punctuated(row, group)
    return [part[:-1] if sent != cell else part for part, sent, cell in zip(parts, given, row, strict=True)]


def _of_cell(whole: Restoration, row: Sequence[str], at: int, offset: int, group: _Group) -> Restoration:
    syllables = [
        RestoredSyllable(text, start - offset, end - offset, confidence)
        for text, start, end, confidence in whole.syllables
        if offset <= start < offset + len(row[at])
    ]
    readings: dict[str, float] = {}
    for text, probability in whole.alternatives:
        cell = _parted(text, row, group)[at]
        readings[cell] = readings.get(cell, 0) + probability
    return Restoration(
        _parted(whole.text, row, group)[at], syllables, [Alternative(*each) for each in readings.items()]
    )
