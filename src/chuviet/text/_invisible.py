"""Soft hyphens and zero-width characters: a job reads its text without them, and its result gets them back.

native/text/invisible.h says which they are.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable

from chuviet import _native
from chuviet.text import _decode, _encode

INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def visible(text: str) -> str:
    shown = _native.visible(_encode(text))
    return text if shown is None else _decode(shown)


def on_visible(job: Callable[[bytes], bytes], typed: bytes) -> bytes:
    """For a job that keeps the number of letters."""
    shown = _native.visible(typed)
    return job(typed) if shown is None else _native.with_invisible(typed, shown, job(shown))


class Visible:
    """For a job that gives edits of `shown`, which is UTF-8. Their offsets count code points."""

    def __init__(self, typed: bytes) -> None:
        shown = _native.visible(typed)
        self.shown = typed if shown is None else shown
        self.hides = len(self.shown) < len(typed)
        self._typed, self._text = (_decode(typed), _decode(self.shown)) if self.hides else ("", "")
        self._gaps: list[int] = []  # where each hidden character would be in what is shown
        for found in INVISIBLE.finditer(self._typed):
            at = found.start() - len(self._gaps)
            if not self._text.startswith(found[0], at):
                self._gaps.append(at)

    def as_typed(self, start: int, end: int, replacement: str) -> tuple[int, int, str]:
        """The same edit of the typed text. What is hidden at its edges stays outside it."""
        first = start + bisect_right(self._gaps, start)
        last = max(first, end + bisect_left(self._gaps, end))
        if last - first > end - start:
            parts = self._typed[first:last], self._text[start:end], replacement
            replacement = _decode(_native.with_invisible(*map(_encode, parts)))
        return first, last, replacement
