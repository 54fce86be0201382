"""Markdown, through pulldown-cmark: CommonMark with GitHub's tables and notes, formulas and front matter."""

import re
import string
from bisect import bisect_right
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import pyromark
from pyromark import Options

from chuviet.formats.documents._html import HtmlReader
from chuviet.formats.documents._prose import OBJECT, Part, Prose, Splice, spliced

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_OLD_FOOTNOTES  # which need not be defined in the same file
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)
_EMPHASES = ("Emphasis", "Strong", "Strikethrough")
_LINKS_WITH_FREE_TEXT = ("Inline", "Reference", {"WikiLink": {"has_pothole": True}})
# The parser would also find front matter between any two rules, where people write prose.
_FRONT_MATTER = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s*+(---|\+\+\+)[ \t]*\r?\n(?=[ \t]*\S).*?^(?:\1|\.\.\.)[ \t]*\r?$)?",
    re.DOTALL | re.MULTILINE,
)
# What sites add to CommonMark: the kind of a boxed note, an emoji's name, and a table of contents.
_KEYWORD = re.compile(
    rb"^[ \t]*(?::{3,}+|!!!|\?\?\?\+?)[ \t]*[\w-]+|(?<![^\s:(]):[a-z][\w+-]*+:(?!\w)|^\[(?:TOC|toc)\]",
    re.MULTILINE,
)
_SPECIAL = re.compile(r"[\\`*_\[\]<>&|~$#]")


class _Reader:
    def __init__(self, source: bytes) -> None:
        self._source, self._html = source, HtmlReader(source)
        self._frozen: list[bool] = []  # for each open element, whether its text is code or a link's target
        self._keywords = [keyword.span() for keyword in _KEYWORD.finditer(source)]
        self._html_lines: list[tuple[int, int]] = []
        self._outside: dict[int, int] = {}  # from each edge of an emphasis's text to that of its signs

    def paragraphs(self) -> Iterator[Prose]:
        front_matter = _FRONT_MATTER.match(self._source)
        offset = front_matter.end() if front_matter else 0
        events: Any = pyromark.events_with_range(self._source[offset:].decode(), options=_OPTIONS)
        emphasis_start, last_end = None, 0
        for event, span in events:
            kind, value = _named(event)
            start, end = offset + span["start"], offset + span["end"]
            if emphasis_start is not None:
                self._outside[start], emphasis_start = emphasis_start, None
            if kind == "Text":
                self._text(value, start, end)
            elif kind in ("Start", "End"):
                name, details = _named(value)
                if name in _EMPHASES and kind == "Start":
                    emphasis_start = start
                elif name in _EMPHASES:
                    self._outside[last_end] = end
                yield from self._element(name, details, start, opens=kind == "Start")
            else:
                self._leaf(kind, start, end)
            last_end = end
        yield from self._html.taken()

    def write(self, splices: list[Splice]) -> bytes:
        moved = []
        for start, end, text in self._html.guarded(splices):
            # A space just inside the asterisks would undo the emphasis.
            for edge, trim in ((start, str.lstrip), (end, str.rstrip)):
                if edge in self._outside and trim(text, " ") != text:
                    text = trim(text, " ")
                    while edge in self._outside:
                        edge = self._outside[edge]
                    moved.append((edge, edge, " "))
            moved.append((start, end, text))
        return spliced(self._source, moved)

    def _text(self, text: str, start: int, end: int) -> None:
        if self._html.is_frozen or self._frozen[-1]:
            return
        prose = self._html.paragraph(start)
        if text.encode() != self._source[start:end]:
            prose.add_escape(text, start, end)
        elif self._source[start - 1 : start] == b"\\" and text[:1] in string.punctuation:
            prose.add_fixed(text[0])
            prose.add(text[1:], start + 1, end)
        else:
            self._add_around_keywords(prose, start, end)

    def _add_around_keywords(self, prose: Prose, start: int, end: int) -> None:
        index = bisect_right(self._keywords, start, key=itemgetter(1))
        while index < len(self._keywords) and (keyword := self._keywords[index])[0] < end:
            if start < keyword[0]:
                prose.add(self._source[start : keyword[0]].decode(), start, keyword[0])
            prose.add_fixed(OBJECT)
            start, index = min(keyword[1], end), index + 1
        if start < end:
            prose.add(self._source[start:end].decode(), start, end)

    def _element(self, name: str, details: Any, start: int, *, opens: bool) -> Iterator[Prose]:
        is_link = name in ("Link", "Image")
        if opens:
            is_target = is_link and details["link_type"] not in _LINKS_WITH_FREE_TEXT
            is_frozen = is_target or name in ("CodeBlock", "HtmlBlock")
            self._frozen.append(is_frozen or self._frozen[-1:] == [True])
            if is_target:
                self._html.paragraph(start).add_fixed(OBJECT)
        else:
            self._frozen.pop()
        if name == "Image":
            self._html.paragraph(start).add_line_break()
        elif not is_link and name not in _EMPHASES:
            if self._html_lines:
                yield from self._html_block()
            elif name != "HtmlBlock":
                self._html.thaw()  # a stray <code> in a sentence ends with its paragraph
            self._html.close()
            yield from self._html.taken()

    def _html_block(self) -> Iterator[Prose]:
        """What lies between its lines, such as a quotation's `>`, reads as white space."""
        first = self._html_lines[0][0]
        data = bytearray()
        for start, end in self._html_lines:
            data += b"\n" * (start - first - len(data)) + self._source[start:end]
        self._html_lines.clear()
        return self._html.read(bytes(data), first)

    def _leaf(self, kind: str, start: int, end: int) -> None:
        if kind == "Html":
            self._html_lines.append((start, end))
        elif kind == "InlineHtml":
            self._html.read_tag(self._source[start:end], start)
        elif kind == "HardBreak":
            self._html.paragraph(start).add_line_break()
        elif kind == "Rule":
            self._html.close()
        else:
            self._html.paragraph(start).add_fixed(OBJECT if kind == "Code" or "Math" in kind else " ")


def _named(value: Any) -> tuple[str, Any]:
    """The parser gives a name alone, or a dictionary of one name and its details."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def markdown_part(source: bytes) -> Part:
    reader = _Reader(source)
    # A reference, unlike a backslash, also works in a block of HTML.
    return Part(
        reader.paragraphs(), lambda text: _SPECIAL.sub(lambda sign: f"&#{ord(sign[0])};", text), reader.write
    )
