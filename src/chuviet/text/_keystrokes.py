"""Telex and VNI: what an input method would have made of one word's keys."""

import re
from typing import Literal, NamedTuple, TypeAlias

from chuviet.text import _place_tone

Method: TypeAlias = Literal["telex", "vni"]

_CIRCUMFLEX, _BREVE, _HORN, _STROKE = "\u0302", "\u0306", "\u031b", "\u0335"
_TONES = ("\u0301", "\u0300", "\u0309", "\u0303", "\u0323", "")
_TONE_KEYS = {
    "telex": dict(zip("sfrxjz", _TONES, strict=True)),
    "vni": dict(zip("123450", _TONES, strict=True)),
}
_VOWEL = re.compile("[aeiouy]")
# The u of qu takes no mark, and the o of oa none either. In uo, the u follows the o.
_HORNED = re.compile("(?<!q)u(?!o)|(?<!q)u$|o(?!a)"), _HORN
_STROKED = re.compile("^d"), _STROKE
# For each key, the letters that it may shape, in order of preference.
_SHAPE_KEYS = {
    "telex": {
        "a": [(re.compile("a"), _CIRCUMFLEX)],
        "e": [(re.compile("e"), _CIRCUMFLEX)],
        "o": [(re.compile("o(?![ae])"), _CIRCUMFLEX)],  # ngoao and ngoeo have two of their own
        "w": [_HORNED, (re.compile("a"), _BREVE)],
        "d": [_STROKED],
    },
    "vni": {
        "6": [(re.compile("[aeo]"), _CIRCUMFLEX)],
        "7": [_HORNED],
        "8": [(re.compile("a"), _BREVE)],
        "9": [_STROKED],
    },
}


class Keyed(NamedTuple):
    text: str
    """With the marks that were typed, which need not be all that a syllable has."""
    liberties: int
    """Departures from the textbook order: a tone before the last letter, a late shape, a lone w."""
    corrections: int
    """Marks that a later key replaced or removed."""


def press_keys(word: str, method: Method) -> Keyed | None:
    """None unless `word` is ASCII, some of its keys make marks, and all its digits do."""
    if not (word.isascii() and word.isalnum()):
        return None
    letters = tone = ""
    shapes: dict[int, str] = {}
    toned_at = liberties = corrections = 0
    for typed in word:
        key, so_far = typed.lower(), letters.lower()
        new_tone = _TONE_KEYS[method].get(key)
        if new_tone is not None and _VOWEL.search(so_far):
            if new_tone == tone:
                return None  # a doubled key types itself, and no syllable has it after a vowel
            corrections += bool(tone)
            tone, toned_at = new_tone, len(letters)
        elif target := _shaped_letter(so_far, key, method):
            place, shape = target
            if shapes.get(place) == shape:
                del shapes[place]  # xooong is the way to xoong
                letters += typed
            else:
                corrections += place in shapes
                liberties += place < len(letters) - 1
                shapes[place] = shape
        elif key == "w" and method == "telex":
            shapes[len(letters)] = _HORN
            letters += "u" if typed.islower() else "U"
            liberties += 1
        else:
            letters += typed
    if not letters.isalpha() or (letters == word and not shapes):
        return None
    _pair_horns(letters.lower(), shapes)
    return Keyed(_write(letters, shapes, tone), liberties + (0 < toned_at < len(letters)), corrections)


def _shaped_letter(letters: str, key: str, method: Method) -> tuple[int, str] | None:
    for pattern, shape in _SHAPE_KEYS[method].get(key, ()):
        if found := pattern.search(letters):
            return found.start(), shape
    return None


def _pair_horns(letters: str, shapes: dict[int, str]) -> None:
    """One key serves both letters of ươ. At the end of a syllable only the o has a horn: thuở."""
    place = letters.rfind("uo")
    pair = {shapes.get(place), shapes.get(place + 1)} - {None}
    if place < 0 or letters.startswith("quo") or pair != {_HORN}:
        return
    shapes[place] = "" if letters.endswith("uo") else _HORN
    shapes[place + 1] = _HORN


def _write(letters: str, shapes: dict[int, str], tone: str) -> str:
    written = [letter + shapes.get(place, "") for place, letter in enumerate(letters)]
    if shapes.get(0) == _STROKE:
        written[0] = "đ" if letters[0].islower() else "Đ"
    if vowel := _VOWEL.search(letters.lower()):
        written[vowel.start()] += tone
    return _place_tone("".join(written))
