"""What the keys of an unfinished word may stand for."""

import re
import unicodedata

from chuviet import _native
from chuviet.tasks.restorer import Keys

_MARKS = "\u0301\u0300\u0309\u0303\u0323\u0306\u031b"
_KEYS = {
    "telex": str.maketrans(dict(zip(_MARKS, "sfrxjww", strict=True)) | {"đ": "dd", "Đ": "Dd"}),
    "vni": str.maketrans(dict(zip(f"{_MARKS}\u0302", "12345876", strict=True)) | {"đ": "d9", "Đ": "D9"}),
}
_CIRCUMFLEX = re.compile("([aeo])(j?)\u0302", re.IGNORECASE)  # a dot below comes before it
# A key that is pressed again takes its mark back, and types itself.
_UNDONE = {
    "telex": re.compile(r"([sfrxjw])\1|(?<=([aeod]))\2\2", re.IGNORECASE),
    "vni": re.compile(r"([1-9])\1"),
}


def starts_of(piece: str, keys: Keys | None) -> tuple[str, ...]:
    """The likeliest first. The letters may also be just what they are, as in "test"."""
    pressed, undone = [], []
    for method in ("telex", "vni") if keys == "auto" else (keys,) if keys else ():
        strokes = _keystrokes(piece, method)
        if found := _native.press_keys(strokes.encode(), method):
            pressed.append(found[0])
        if (letters := _UNDONE[method].sub(lambda twice: twice[0][0], strokes)) != strokes:
            undone.append(letters)
    return tuple(dict.fromkeys([*pressed, *undone, piece] if piece else []))


def _keystrokes(piece: str, method: str) -> str:
    """With its marks turned back into keys, since a later key may add to them or replace them."""
    keys = unicodedata.normalize("NFD", piece).translate(_KEYS[method])
    return _CIRCUMFLEX.sub(r"\1\1\2", keys)
