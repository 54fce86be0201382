"""The string values of a JSON document, changed in the text itself, so that nothing else is spelled anew."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import TypeAlias

from chuviet.errors import InputError
from chuviet.formats.documents._prose import OBJECT, Part, Prose, Splice, spliced
from chuviet.formats.tables._table import fits, folded, listed

MAX_DEPTH = 200
_Keys: TypeAlias = tuple[str, ...]
_TOKEN = re.compile(rb'"([^"\\]*+(?:\\.[^"\\]*+)*+)"(\s*+:)?|[][{},]')
_ESCAPE = re.compile(rb"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.")
# A string may hold JSON in its turn, with ever more backslashes.
_INNER_JSON = re.compile(rb'(?:[\s\[]|\\[nrt])*+\{(?:\s|\\[nrt])*+\\+"')
_INNER_KEY = re.compile(rb'(?<!\\)\\++"(?:[^"\\]|\\++u)*+\\++"\s*+:')
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_EVERY_ITEM = re.compile(r"^\$(?=[.\[])|\[\*?\]")
_fold = lru_cache(4096)(folded)


def json_part(source: bytes, name: str, paths: Sequence[str]) -> Part:
    """With `paths`, only the strings at or under one of them are prose."""
    _check(source, name)
    chosen = _chosen({keys: None for keys, *_ in _strings(source, name)}, paths, name) if paths else None

    def paragraphs() -> Iterator[Prose]:
        for keys, place, start, end in _strings(source, name):
            if chosen is None or keys in chosen:
                yield _prose(source, place.removeprefix(".") or "$", start, end)

    # A file that escapes its letters goes on doing so.
    escapes = source.isascii() and b"\\u" in source
    return Part(paragraphs(), _escaped, partial(_escaping if escapes else spliced, source))


def _check(source: bytes, name: str) -> None:
    try:
        # Nothing is kept, and int() would refuse very long numbers.
        json.loads(source.decode("utf-8-sig"), parse_int=len, object_pairs_hook=len)
    except json.JSONDecodeError as error:
        reason = re.sub("( starting)? at$", "", error.msg).lower()
        raise InputError(
            f"{name}, line {error.lineno}, column {error.colno}: not valid JSON: {reason}"
        ) from None
    except RecursionError:
        raise _too_deep(name) from None


def _too_deep(name: str) -> InputError:
    return InputError(f"{name}: the JSON is nested more deeply than the limit of {MAX_DEPTH} levels")


def _strings(source: bytes, name: str) -> Iterator[tuple[_Keys, str, int, int]]:
    """Each value of valid JSON: the keys above it, its path with the indices of lists, and its span."""
    outer: list[tuple[_Keys, str, int | None]] = []
    above: _Keys = ()
    keys, path, place, index = above, "", "", None
    for token in _TOKEN.finditer(source):
        if token[2]:
            key = json.loads(b'"%b"' % token[1]) if b"\\" in token[1] else token[1].decode()
            keys, place = (*above, key), f"{path}.{_shown(key)}"
        elif token[1] is not None:
            yield keys, place, *token.span(1)
        elif token[0] in b"[{":
            outer.append((above, path, index))
            if len(outer) > MAX_DEPTH:
                raise _too_deep(name)
            above, path, index = keys, place, 0 if token[0] == b"[" else None
            place = f"{path}[0]"
        elif token[0] != b",":
            above, path, index = outer.pop()
        elif index is not None:
            index += 1
            keys, place = above, f"{path}[{index}]"


def _shown(key: str) -> str:
    """Short, as it is repeated for every value under it, and without half an emoji."""
    return key[:60].encode(errors="replace").decode()


def _chosen(found: dict[_Keys, None], paths: Sequence[str], name: str) -> set[_Keys]:
    steps = {keys: [step for key in keys for step in _fold(key).split(".")] for keys in found}
    chosen: set[_Keys] = set()
    for path in paths:
        wanted = folded(_EVERY_ITEM.sub("", path)).removeprefix(".").split(".")
        starts = [keys for keys in found if _match(steps[keys][: len(wanted)], wanted)]
        ends = [keys for keys in found if _match(steps[keys][-len(wanted) :], wanted)]
        same = [keys for keys in starts if steps[keys][: len(wanted)] == wanted]
        fitting = same or starts or ends
        if not fitting:
            real = f"the paths are {listed(map('.'.join, found))}" if any(found) else "it has no keys"
            raise InputError(f"{name}: no text has the path {path!r}; {real}")
        meanings = {tuple(steps[keys][: len(wanted) if starts else None]) for keys in fitting}
        if len(meanings) > 1 and "*" not in wanted:
            which = listed(map(".".join, fitting))
            raise InputError(f"{name}: {path!r} could be {which}; give the whole path, as it is spelled")
        chosen.update(fitting)
    return chosen


def _match(steps: list[str], wanted: list[str]) -> bool:
    return len(steps) == len(wanted) and all(
        asked in ("*", step) or fits(step, asked) for step, asked in zip(steps, wanted, strict=True)
    )


def _prose(source: bytes, place: str, start: int, end: int) -> Prose:
    prose = Prose(place)
    for key in _INNER_KEY.finditer(source, start, end) if _INNER_JSON.match(source, start, end) else ():
        _add(prose, source, start, key.start())
        prose.add_fixed("\n")
        start = key.end()
    _add(prose, source, start, end)
    return prose


def _add(prose: Prose, source: bytes, start: int, end: int) -> None:
    for escape in _ESCAPE.finditer(source, start, end):
        prose.add(source[start : escape.start()].decode(), start, escape.start())
        start = escape.end()
        meant = _meaning(escape[0])
        if meant == "\n":
            prose.add_line_break()
        elif meant == "\r":
            prose.add_fixed(" ")
        elif "\ud800" <= meant <= "\udfff":  # half an emoji
            prose.add_fixed(OBJECT)
        else:
            prose.add_escape(meant, escape.start(), start)
    prose.add(source[start:end].decode(), start, end)


@lru_cache(4096)
def _meaning(escape: bytes) -> str:
    return str(json.loads(b'"%b"' % escape))


def _escaped(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def _escaping(source: bytes, splices: list[Splice]) -> bytes:
    spell = partial(_NOT_ASCII.sub, lambda letters: json.dumps(letters[0])[1:-1])
    return spliced(source, [(start, end, spell(text)) for start, end, text in splices])
