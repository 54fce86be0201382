"""Lining up a tool's entities with the gold ones, when their files differ in format."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from chuviet._unicode import normal_form
from chuviet.formats.entities._annotated import BETWEEN_WORDS, Annotated, Span, quoted
from chuviet.formats.entities._records import Record
from chuviet.tasks.tagger._preparation import rewritten
from chuviet.text import strip

# Formats differ in their spaces and joiners, and tools in what they do to marks.
_UNCOUNTED = re.compile(rf"[{BETWEEN_WORDS}_\u0300-\u036f]+")


def paired(gold: Iterable[Record], found: Iterable[Record]) -> Iterator[tuple[list[Span], list[Span]]]:
    """Each sentence's two lists of spans, with offsets that can be compared."""
    for want, got in zip_longest(*((r for r in side if r.item.text.strip()) for side in (gold, found))):
        if want is None or got is None:
            raise (want or got).place.error("the other file ends before this sentence")
        expected, given = want.item, got.item
        if expected.text != given.text:
            expected, given = _letters(expected), _letters(given)
        if expected.text != given.text:
            raise got.place.error(
                f"{quoted(got.item.text)} is not the text of {want.place}, {quoted(want.item.text)}"
            )
        yield expected.spans, given.spans


def _letters(item: Annotated) -> Annotated:
    def bare(piece: str) -> str:
        return _UNCOUNTED.sub("", strip(normal_form("NFD", piece).casefold().replace("ð", "đ")))

    return rewritten(item._replace(words=None), bare)
