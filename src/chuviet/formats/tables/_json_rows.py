"""Changing some keys' values in JSON Lines, in the text itself, so that nothing else is spelled anew."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, zip_longest
from typing import NamedTuple

from chuviet.errors import InputError
from chuviet.formats.tables._table import (
    Batch,
    Columns,
    find_columns,
    find_name,
    fits,
    folded,
    missing_column,
    numbered,
    refuse_taken,
)

KEY_WITHIN_BYTES = 16 << 20
MOST_SAMPLED_KEYS = 1000
_LONGEST_PATH = 1000
_SPACE = r"[ \t\r]*"
_OPENING = re.compile(rf"\ufeff?{_SPACE}\{{{_SPACE}")
_KEY = re.compile(rf'"((?>[^"\\]*+(?:\\.[^"\\]*+)*))"({_SPACE}:{_SPACE})')
_COMMA = re.compile(f"{_SPACE},{_SPACE}")
_CLOSING = re.compile(rf"{_SPACE}\}}{_SPACE}")
_TOKEN = re.compile(r'("[^"\\]*+(?:\\.[^"\\]*+)*+")(\s*+:)?|[][{}]')
_decode = json.JSONDecoder(parse_int=float).raw_decode  # int() refuses very long numbers
_encode = json.JSONEncoder(ensure_ascii=False).encode
_fold = lru_cache(4096)(folded)


class _Member(NamedTuple):
    key: str
    """Of a nested string, its path, such as `messages[].text`."""
    text: str | None
    start: int
    end: int
    """With `start`, the value's place in its line."""
    comma: str
    colon: str


class _Row(NamedTuple):
    line: str
    chosen: list[list[_Member]]
    """For each source. A path through a list may have several."""
    last: _Member | None
    height: int
    """How many rows of a table it makes."""


def json_batches(blocks: Iterator[bytes], columns: Columns, name: str) -> Iterator[Batch]:
    """`blocks` hold whole lines. Nothing is given out until every key has been seen."""
    held: list[bytes] = []
    nested = not columns.sources or any("." in source or "[]" in source for source in columns.sources)
    header = _header(blocks, held, columns.sources, name, nested)
    wanted = [folded(header[index]) for index in find_columns(header, columns._replace(into=()), name)]
    sources = [(source, folded(source), key) for source, key in zip(columns.sources, wanted, strict=False)]
    context, taken, number = wanted[len(sources) :], set(map(folded, columns.into)), 1
    for block in chain(held, blocks):
        rows: list[_Row] = []
        texts: list[str] = []
        numbers: list[int] = []
        for offset, line in enumerate(block.decode().split("\n")):
            place = f"{name}, line {number + offset}"
            members = _members(line, place, nested)
            keys = [_fold(member.key) for member in members]
            chosen = [_chosen(members, keys, *source, place) for source in sources]
            if any(chosen) and not taken.isdisjoint(keys):
                refuse_taken(keys, columns.into, place)
            beside = [[members[keys.index(key)]] if key in keys else [] for key in context]
            cells = list(zip_longest(*chosen, *beside))
            rows.append(_Row(line, chosen, members[-1] if any(chosen) else None, len(cells)))
            texts += [(member and member.text) or "" for row in cells for member in row]
            numbers += [number + offset] * len(cells)
        places = partial(numbered, "line", numbers)
        number += len(rows) - 1
        yield Batch(texts, partial(_write, rows, columns.into, len(wanted)), places)


def json_first_rows(blocks: Iterator[bytes], name: str, count: int) -> list[list[str]]:
    """The keys that have strings, and under them the first `count` rows and each that brings a new key."""
    lines = (line for block in blocks for line in block.decode().removesuffix("\n").split("\n") if block)
    keys: dict[str, None] = {}
    rows: list[dict[str, str]] = []
    for number, line in enumerate(lines, 1):
        members = _members(line, f"{name}, line {number}", nested=True)
        row = {member.key: member.text for member in members if member.text}
        if number <= count or not row.keys() <= keys.keys():
            keys |= dict.fromkeys(row)
            rows.append(row)
        if len(keys) >= MOST_SAMPLED_KEYS:
            break
    names = list(keys)[:MOST_SAMPLED_KEYS]
    return [names, *([row.get(key, "") for key in names] for row in rows)]


def _header(
    blocks: Iterator[bytes], held: list[bytes], sources: Sequence[str], name: str, nested: bool
) -> list[str]:
    """The keys of the rows up to the one that completes the `sources`. What is read goes into `held`."""
    waiting, number, size = list(sources) or [""], 1, 0
    seen: dict[str, str] = {}
    found: dict[str, None] = {}
    for block in blocks:
        held.append(block)
        for offset, line in enumerate(block.decode().split("\n")):
            place = f"{name}, line {number + offset}"
            keys = list(dict.fromkeys(member.key for member in _members(line, place, nested)))
            fresh = [key for key in keys if _fold(key) not in seen]
            seen.update((_fold(key), key) for key in fresh)
            for source in [source for source in waiting if any(_fits(key, source) for key in fresh)]:
                found[keys[find_name(keys, source, place) or 0]] = None
                waiting.remove(source)
            if not waiting:
                return [
                    *found,
                    *(key for key in seen.values() if not any(_fits(key, each) for each in sources)),
                ]
        number, size = number + offset, size + len(block)
        if size > KEY_WITHIN_BYTES:
            name += ", in its first 16 MiB"
            break
    raise missing_column(seen.values(), waiting[0], name)


def _fits(key: str, source: str) -> bool:
    return bool(_fold(key)) and fits(_fold(key), _fold(source))


def _chosen(
    members: list[_Member], keys: list[str], source: str, asked: str, wanted: str, place: str
) -> list[_Member]:
    """`asked` is the `source` folded, and `wanted` the key that it first fitted."""
    if wanted != asked and asked in keys:
        raise InputError(f"{place}: {source!r} could also be the key {wanted!r} above; rename one")
    found = [member for member, key in zip(members, keys, strict=True) if key == wanted]
    if len(found) > 1 and "[]" not in wanted:
        return [members[find_name([member.key for member in members], source, place) or 0]]
    return found


def _members(line: str, place: str, nested: bool) -> list[_Member]:
    """With `nested`, the strings within an object or a list come before it."""
    if not line.strip(" \t\r\ufeff"):
        return []
    members: list[_Member] = []
    lead, position = _OPENING.match(line), 0
    try:
        while lead and (key := _KEY.match(line, lead.end())):
            value, position = _decode(line, key.end())
            name = json.loads(f'"{key[1]}"') if "\\" in key[1] else key[1]
            comma = lead[0] if members else "," + " " * key[2].endswith(" ")
            member = _Member(
                name, value if isinstance(value, str) else None, key.end(), position, comma, key[2]
            )
            if nested and isinstance(value, dict | list):
                members += _strings_within(member, line)
            members.append(member)
            lead = _COMMA.match(line, position)
    except json.JSONDecodeError as error:
        raise InputError(f"{place}: not valid JSON: {error.msg.removesuffix(' at').lower()}") from None
    except RecursionError:
        raise InputError(f"{place}: the JSON is nested too deeply") from None
    if not _CLOSING.fullmatch(line, position if members or not lead else lead.end()) or not (members or lead):
        raise InputError(f"{place}: JSON Lines has one whole object, {{...}}, on each line")
    return members


def _strings_within(member: _Member, line: str) -> Iterator[_Member]:
    path, above = member.key, list[str]()
    for token in _TOKEN.finditer(line, member.start, member.end):
        if token[2]:
            path = f"{above[-1]}.{_decode(token[1])[0]}"[:_LONGEST_PATH]
        elif token[1]:
            yield _Member(path, _decode(token[1])[0], *token.span(), "", "")
        elif token[0] in "[{":
            above.append(path)
            path += "[]"  # in an object, a key comes next and replaces this
        else:
            path = above.pop()


def _write(rows: list[_Row], into: Sequence[str], width: int, results: list[str]) -> bytes:
    lines, first = [], 0
    for line, chosen, last, height in rows:
        own, first = results[first : first + height * width], first + height * width
        if last:
            # A line that escapes its letters goes on doing so.
            encode = json.dumps if "\\u" in line and line.isascii() else _encode
            changes = []
            for column, members in enumerate(chosen):
                pairs = list(zip(members, own[column::width], strict=False))
                if members and into:
                    values = [None if member.text is None else result for member, result in pairs]
                    value = _one_line(encode(values if "[]" in members[0].key else values[0]))
                    added = f"{last.comma}{encode(into[column])}{last.colon}{value}"
                    changes.append((last.end, column, last.end, added))
                else:
                    changes += [
                        (member.start, column, member.end, _one_line(encode(result)))
                        for member, result in pairs
                        if member.text is not None and result != member.text
                    ]
            pieces, copied = list[str](), 0
            for start, _, end, text in sorted(changes):
                pieces += line[copied:start], text
                copied = end
            line = "".join(pieces) + line[copied:]
        lines.append(line)
    return "\n".join(lines).encode("utf-8", "backslashreplace")  # half an emoji stays an escape


def _one_line(value: str) -> str:
    """Some readers break lines at these too."""
    return value.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")
