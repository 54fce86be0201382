"""Running a job over the paragraphs of a document."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from chuviet._parallel import ordered_map, thread_count
from chuviet.formats.documents._prose import Part, Prose, Splice
from chuviet.formats.documents._splicing import splices

_GROUP_CHARACTERS = 1 << 16
_LONGEST = 20_000  # aligning a result takes the square of its length
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class Paragraph(NamedTuple):
    text: str
    """One line, never blank, of one or more sentences."""
    place: str
    """Where it starts, such as `line 12`, `cue 7` or `items[3].name`."""


Rewrite: TypeAlias = Callable[[list[Paragraph]], list[str]]


class _Group(NamedTuple):
    part: Part
    paragraphs: list[tuple[Prose, str]]
    is_last: bool


def by_block(function: Callable[[bytes], bytes]) -> Rewrite:
    """`function` changes lines of UTF-8."""

    def rewrite(paragraphs: list[Paragraph]) -> list[str]:
        lines = "\n".join([*(paragraph.text for paragraph in paragraphs), ""])
        return function(lines.encode()).decode().split("\n")[:-1]

    return rewrite


def edited_parts(
    parts: Iterable[Part], rewrite: Rewrite, threads: int | None, waits: Callable[[], bool] = lambda: False
) -> Iterator[bytes]:
    """The new bytes of each part. While `waits` holds, whoever feeds us wants the results so far."""

    def edit(group: _Group) -> tuple[_Group, list[Splice]]:
        return group, _edit(group, rewrite)

    found: list[Splice] = []
    for group, new in ordered_map(edit, _groups(parts), thread_count(threads), must_finish=lambda _: waits()):
        found += new
        if group.is_last:
            yield group.part.write(found)
            found = []


def _groups(parts: Iterable[Part]) -> Iterator[_Group]:
    for part in parts:
        paragraphs: list[tuple[Prose, str]] = []
        size = 0
        for prose in part.paragraphs:
            text = prose.text()
            if text and not text.isspace():
                paragraphs.append((prose, text))
                size += len(text)
            if size >= _GROUP_CHARACTERS:
                yield _Group(part, paragraphs, False)
                paragraphs, size = [], 0
        yield _Group(part, paragraphs, True)


def _edit(group: _Group, rewrite: Rewrite) -> list[Splice]:
    spans = [list(_lines(text)) for _, text in group.paragraphs]
    asked = [
        Paragraph(text[start:end], prose.place)
        for (prose, text), lines in zip(group.paragraphs, spans, strict=True)
        for start, end in lines
    ]
    answers = iter(list(zip(asked, rewrite(asked) if asked else (), strict=True)))
    found: list[Splice] = []
    for (prose, text), lines in zip(group.paragraphs, spans, strict=True):
        results = [(*span, new) for span, (old, new) in zip(lines, answers, strict=False) if new != old.text]
        if results:
            found += splices(prose.pieces, text, results, group.part.escape)
    return found


def _lines(text: str) -> Iterator[tuple[int, int]]:
    """Without their padding. A very long one is cut after a sentence, or failing that a word."""
    for line in _LINE.finditer(text):
        start, end = line.span()
        while end - start > _LONGEST:
            window = start + _LONGEST // 2, start + _LONGEST
            cut = text.rfind(". ", *window) + 1 or max(text.rfind(" ", *window), 0) or window[1]
            if not text[start:cut].isspace():
                yield start, cut
            start = cut + (text[cut] == " ")
        yield start, end
