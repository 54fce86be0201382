"""A word as networks read it: its bare letters, its letter case, and the class of its marks."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

_TONES = {mark: tone for tone, mark in enumerate("\u0300\u0301\u0309\u0303\u0323", 1)}
_SHAPES = {mark: shape for shape, mark in enumerate("\u0302\u0306\u031b", 1)}
_STRIP = str.maketrans({"đ": "d"} | dict.fromkeys([*_TONES, *_SHAPES]))

# The three parts of class number `(stroke * 4 + shape) * 6 + tone`. Class 0 has no marks.
CLASS_LAYOUT = (2, 4, 6)
CLASSES = 48

LOWER, TITLE, UPPER, MIXED, CASELESS = range(5)
CASES = 5


def mark_class(word: str) -> int:
    """The class of a word's marks, whatever its case and tone placement."""
    tone = shape = 0
    letters = unicodedata.normalize("NFD", word.lower())
    for letter in letters:
        tone = _TONES.get(letter, tone)
        shape = _SHAPES.get(letter, shape)
    return (("đ" in letters) * 4 + shape) * 6 + tone


def bare_key(key: str) -> str:
    """The key in lower case, without marks."""
    return unicodedata.normalize("NFD", key.lower()).translate(_STRIP)


def letter_case(key: str) -> int:
    if not key.isalpha():
        return CASELESS
    if key.islower():
        return LOWER
    if key.istitle():
        return TITLE
    return UPPER if key.isupper() else MIXED


def _compatibility() -> NDArray[np.bool_]:
    parts = np.stack(np.unravel_index(np.arange(CLASSES), CLASS_LAYOUT), axis=1)
    typed, full = parts[:, None], parts[None, :]
    return np.asarray(((typed == 0) | (typed == full)).all(axis=2))


# COMPATIBLE[typed, full]: whether class `full` keeps every mark of class `typed`.
COMPATIBLE = _compatibility()
