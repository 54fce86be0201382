"""Text that has its marks, in the wrong code: HTML entities, UTF-8 read as a code page, and old fonts."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from chuviet import _native
from chuviet._unicode import normal_form
from chuviet.tasks._edits import Edit, apply_edits
from chuviet.tasks.repairer._edits import RepairEdit, composed, edited
from chuviet.tasks.repairer._misread import misread_edits
from chuviet.text import _encode
from chuviet.text._old_fonts import recognised_changes

_LINE = re.compile(r"[^\r\n]+")
_ENTITY = re.compile(r"(?P<link>(?:https?://|www\.)[^\s<>\"']++)|&(?:amp;){0,8}#?[0-9A-Za-z]{1,24};")
_TAG = re.compile("<[A-Za-z/!?]")
_MARKUP = frozenset("<>&\"'")
_MOST_LAYERS = 4
_LOST_BYTE = re.compile("[a-z]Ã ")  # the only sign of damage that native code does not look for


def encoding_edits(text: str) -> list[Edit]:
    """In order, and none overlaps another or crosses a line. Each line is judged alone."""
    if not (_looks_garbled(text) or ("&" in text and ";" in text)):
        return []
    return [
        Edit(line.start() + start, line.start() + end, replacement)
        for line in _LINE.finditer(text)
        for start, end, replacement, *_ in _line_edits(line[0])
    ]


def _looks_garbled(text: str) -> bool:
    return _native.looks_garbled(_encode(normal_form("NFC", text))) or (
        "Ã " in text and bool(_LOST_BYTE.search(text))
    )


def _line_edits(line: str) -> list[RepairEdit]:
    """A web page may escape text that was misread, even twice, and that was in an old font to begin with."""
    edits = _as_repairs(_entity_edits(line))
    for _ in range(_MOST_LAYERS):
        mended = edited(line, edits)
        if not _looks_garbled(mended):
            break
        misread = misread_edits(mended)
        edits = composed(edits, mended, _as_repairs(misread or _font_edits(mended)))
        if not misread:
            break
    return edits


def _as_repairs(edits: Iterable[Edit]) -> list[RepairEdit]:
    return [RepairEdit(*edit, "encoding", 1.0) for edit in edits]


def _entity_edits(line: str) -> list[Edit]:
    edits = [
        Edit(*found.span(), character)
        for found in (_ENTITY.finditer(line) if "&" in line else ())
        if not found["link"] and (character := _unescaped(found[0]))
    ]
    # Escaped text must not become markup, whether the tags are real or are themselves escaped.
    if edits and _TAG.search(apply_edits(line, edits)):
        return [edit for edit in edits if _MARKUP.isdisjoint(edit.text)]
    return edits


@lru_cache(maxsize=1 << 10)
def _unescaped(entity: str) -> str | None:
    from ftfy.fixes import unescape_html

    once = re.sub("^&(?:amp;)+(?=.)", "&", entity)
    text = unescape_html(once)
    # A line break or a tab would change the shape of the output. Misread bytes may be other controls.
    is_control = any(c < " " or c in "\ufffd\u2028\u2029" or unicodedata.category(c) == "Cs" for c in text)
    return None if text == entity or is_control else text


def _font_edits(line: str) -> list[Edit]:
    return [_narrowed(line, *change) for change in recognised_changes(line)]


def _narrowed(line: str, start: int, end: int, text: str) -> Edit:
    """Without the letters that stay at either end. Neither side of the edit is ever empty."""
    first, last = 0, len(text)
    while min(end - start, last - first) > 1 and line[start] == text[first]:
        start, first = start + 1, first + 1
    while min(end - start, last - first) > 1 and line[end - 1] == text[last - 1]:
        end, last = end - 1, last - 1
    return Edit(start, end, text[first:last])
