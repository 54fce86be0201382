"""Changing one key's value in JSON Lines, in the text itself, so that nothing else is spelled anew."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from chuviet.errors import InputError
from chuviet.formats.tables._table import Batch, Columns, find_column, fits, folded, missing_column

KEY_WITHIN_BYTES = 16 << 20
_SPACE = r"[ \t\r]*"
_OPENING = re.compile(rf"\ufeff?{_SPACE}\{{{_SPACE}")
_KEY = re.compile(rf'"((?>[^"\\]*+(?:\\.[^"\\]*+)*))"({_SPACE}:{_SPACE})')
_COMMA = re.compile(f"{_SPACE},{_SPACE}")
_CLOSING = re.compile(rf"{_SPACE}\}}{_SPACE}")
_decode = json.JSONDecoder(parse_int=float).raw_decode  # int() refuses very long numbers
_encode = json.JSONEncoder(ensure_ascii=False).encode
_fold, _fits = lru_cache(4096)(folded), lru_cache(4096)(fits)


class _Member(NamedTuple):
    key: str
    text: str | None
    start: int
    end: int
    """With `start`, the value's place in its line."""
    comma: str
    colon: str


# A line, and if it has the key, that member and the last one.
_Row = tuple[str, tuple[_Member, _Member] | None]


def json_batches(blocks: Iterator[bytes], columns: Columns, name: str) -> Iterator[Batch]:
    """`blocks` hold whole lines. Nothing is given out until a row has had the key."""
    asked, number, size, found = folded(columns.source), 1, 0, False
    wanted = asked
    taken = None if columns.into is None else folded(columns.into)
    held: list[Batch] = []
    seen: dict[str, None] = {}
    for block in blocks:
        rows: list[_Row] = []
        for offset, line in enumerate(block.decode().split("\n")):
            place = f"{name}, line {number + offset}"
            members = _members(line, place)
            keys = [_fold(member.key) for member in members]
            if not found and any(key and _fits(key, asked) for key in keys):
                wanted = keys[find_column([member.key for member in members], columns, place)]
            elif wanted != asked and asked in keys:
                raise InputError(
                    f"{place}: {columns.source!r} could also be the key {wanted!r} above; rename one"
                )
            if wanted and wanted in keys:
                index, found = keys.index(wanted), True
                if keys.count(wanted) > 1 or taken in keys:
                    index = find_column([member.key for member in members], columns, place)
                rows.append((line, (members[index], members[-1])))
            else:
                rows.append((line, None))
                if not found:
                    seen.update(dict.fromkeys(member.key for member in members))
        number, size = number + len(rows) - 1, size + len(block)
        texts = [(pair and pair[0].text) or "" for _, pair in rows]
        held.append(Batch(texts, partial(_write, rows, columns.into)))
        if found:
            yield from held
            held.clear()
        elif size > KEY_WITHIN_BYTES:
            raise missing_column(seen, columns, f"{name}, in its first 16 MiB")
    if not found:
        raise missing_column(seen, columns, name)


def _members(line: str, place: str) -> list[_Member]:
    if not line.strip(" \t\r\ufeff"):
        return []
    members: list[_Member] = []
    lead, position = _OPENING.match(line), 0
    try:
        while lead and (key := _KEY.match(line, lead.end())):
            value, position = _decode(line, key.end())
            name = json.loads(f'"{key[1]}"') if "\\" in key[1] else key[1]
            comma = lead[0] if members else "," + " " * key[2].endswith(" ")
            members.append(
                _Member(name, value if isinstance(value, str) else None, key.end(), position, comma, key[2])
            )
            lead = _COMMA.match(line, position)
    except json.JSONDecodeError as error:
        raise InputError(f"{place}: not valid JSON: {error.msg.removesuffix(' at').lower()}") from None
    except RecursionError:
        raise InputError(f"{place}: the JSON is nested too deeply") from None
    if not _CLOSING.fullmatch(line, position if members or not lead else lead.end()) or not (members or lead):
        raise InputError(f"{place}: JSON Lines has one whole object, {{...}}, on each line")
    return members


def _write(rows: list[_Row], into: str | None, results: list[str]) -> bytes:
    lines = []
    for (line, pair), result in zip(rows, results, strict=True):
        if pair:
            member, last = pair
            # A line that escapes its letters goes on doing so.
            encode = json.dumps if "\\u" in line and line.isascii() else _encode
            if into is not None:
                value = "null" if member.text is None else _one_line(encode(result))
                line = f"{line[: last.end]}{last.comma}{encode(into)}{last.colon}{value}{line[last.end :]}"
            elif member.text is not None and result != member.text:
                line = line[: member.start] + _one_line(encode(result)) + line[member.end :]
        lines.append(line)
    return "\n".join(lines).encode("utf-8", "backslashreplace")  # half an emoji stays an escape


def _one_line(value: str) -> str:
    """Some readers break lines at these too."""
    return value.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")
