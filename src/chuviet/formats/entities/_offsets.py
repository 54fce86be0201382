"""Telling offsets that were counted in another form of their text."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.formats.entities._annotated import Span, described

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_REMEDY = 'count its code points, or if the offsets are right, give each its "text"'


def check_counting(text: str, spans: Sequence[Span], *, predicted: bool) -> None:
    """Refuse spans that fit the words better when counted another way, and gold ones that part a letter."""
    if not spans:
        return
    for cause, other in _other_forms(text):
        ragged = [span for span in spans if _is_ragged(text, span)]
        if sum(_is_ragged(other, span) for span in spans) < len(ragged):
            raise InputError(f"{described(text, ragged[0])} looks shifted, as if {cause}; {_REMEDY}")
    for span in () if predicted else spans:
        if any(_parts_a_letter(text, edge) for edge in (span.start, span.end)):
            raise InputError(
                f"{described(text, span)} parts a letter from its mark, "
                f"as if the text became NFD after it was labelled; {_REMEDY}"
            )


def _other_forms(text: str) -> Iterator[tuple[str, str]]:
    if (composed := normal_form("NFC", text)) != text:
        yield "the text became NFD after it was labelled", composed
    if _TWO_UNITS.search(text):
        yield "the offsets count UTF-16 units", _TWO_UNITS.sub("**", text)
    if "\r\n" in text:
        yield "the offsets count CRLF as one", text.replace("\r\n", "\n")


def _is_ragged(text: str, span: Span) -> bool:
    start, end, _ = span
    if end > len(text) or text[start].isspace() or text[end - 1].isspace():
        return True
    return any(
        0 < at < len(text) and _in_a_word(text[at - 1]) and _in_a_word(text[at]) for at in (start, end)
    )


def _in_a_word(character: str) -> bool:
    return character.isalnum() or unicodedata.combining(character) > 0


def _parts_a_letter(text: str, edge: int) -> bool:
    return 0 < edge < len(text) and unicodedata.combining(text[edge]) > 0 and _in_a_word(text[edge - 1])
