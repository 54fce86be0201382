"""A user's phrase list: one correctly spelled phrase a line."""

from collections.abc import Iterable
from pathlib import Path

from chuviet._files import read_lines
from chuviet.errors import InputError
from chuviet.text import _encode, tokens

MAX_TOKENS = 64  # as in native/restore/phrases.h


def read_phrases(path: Path) -> bytes:
    return phrase_lines(read_lines(path), f"{path}, line")


def phrase_lines(phrases: Iterable[str], place: str = "phrase") -> bytes:
    lines = []
    for number, phrase in enumerate(phrases, 1):
        if len(phrase) > MAX_TOKENS and len(tokens(phrase)) > MAX_TOKENS:
            raise InputError(f"{place} {number}: a phrase may have at most {MAX_TOKENS} words and signs")
        lines.append(_encode(phrase))
    return b"\n".join(lines)
