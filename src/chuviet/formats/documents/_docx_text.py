"""The paragraphs in one part of a Word document, each read whole across its runs."""

import html
import re
from collections.abc import Iterator
from functools import partial

from chuviet.errors import InputError
from chuviet.formats._old_text import is_old_font, is_old_text, refuse_old_text
from chuviet.formats.documents._docx_styles import Styles, font_of, is_symbol_font, unicode_font
from chuviet.formats.documents._docx_xml import facts_of, feed, new_parser
from chuviet.formats.documents._prose import FIXED, OBJECT, Part, Piece, Prose, Splice, spliced

MAX_DEPTH = 1000
_BLOCK_BYTES = 1 << 18
# Those of Word's text and of a drawing's, in the transitional and the strict standard.
_NAMESPACES = (
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://schemas.openxmlformats.org/drawingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
    "http://purl.oclc.org/ooxml/drawingml/main",
)
_FORMULAS = (
    "http://schemas.openxmlformats.org/officeDocument/2006/math oMath",
    "http://purl.oclc.org/ooxml/officeDocument/math oMath",
)
_SIGNS = {
    **dict.fromkeys(("drawing", "pict", "object", "sym", "footnoteReference", "endnoteReference"), " "),
    **dict.fromkeys(("tab", "ptab"), "\t"),
    "noBreakHyphen": "-",
}
_OTHERS = "p pPr r t br cr pStyle rStyle rFonts vertAlign fldChar moveFrom"
_NAMES = {
    **{f"{space} {name}": name for space in _NAMESPACES for name in (*_SIGNS, *_OTHERS.split())},
    **dict.fromkeys(_FORMULAS, "formula"),
}
_START_TAG = re.compile(rb"""<(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>""")
_ESCAPE = re.compile(rb"&[^;]+;")


class TextReader:
    def __init__(self, source: bytes, place: str, label: str, styles: Styles) -> None:
        """`place` names the part in a message, and `label` starts each paragraph's place."""
        self._source, self._place, self._label, self._styles = source, place, label, styles
        self._code = styles.code_in(source)
        self._paragraph_font = self._run_font = ""
        self._run_start = 0
        self._old_runs: dict[int, tuple[int, str]] = {}  # from a piece's start to its run's, and the font
        self._parser = new_parser(source, place)
        self._path: list[str | None] = []
        self._open: list[Prose] = []  # a text box has paragraphs within a paragraph
        self._finished: list[Prose] = []
        self._fields: list[bool] = []  # for each open field, whether its result has begun
        self._count = self._moved = self._text_start = 0
        self._in_code_paragraph = self._in_code_run = self._is_raised = False

    def paragraphs(self) -> Iterator[Prose]:
        self._parser.StartElementHandler, self._parser.EndElementHandler = self._start, self._end
        start = 0
        while start <= len(self._source):
            # expat reads an unfinished tag again from its start, so blocks grow with it.
            end = start + max(_BLOCK_BYTES, start - self._parser.CurrentByteIndex)
            feed(self._parser, self._source[start:end], self._place, is_last=end > len(self._source))
            yield from self._finished
            self._finished, start = [], end

    def _start(self, qualified: str, attributes: dict[str, str]) -> None:
        name, path = _NAMES.get(qualified), self._path
        path.append(name)
        if len(path) > MAX_DEPTH:
            raise InputError(f"{self._place}: nested more deeply than the limit of {MAX_DEPTH:,} levels")
        if name is None:
            return
        if name == "p":
            self._count += 1
            self._open.append(Prose(f"{self._label}paragraph {self._count}"))
            self._in_code_paragraph, self._paragraph_font = False, self._styles.default_font
        elif name == "r":
            self._in_code_run = self._is_raised = False
            self._run_start, self._run_font = self._parser.CurrentByteIndex, self._paragraph_font
        elif name == "t":
            self._text_start = self._parser.CurrentByteIndex
        elif name == "moveFrom":
            self._moved += 1
        elif self._open:
            self._note(name, facts_of(attributes), self._open[-1])

    def _note(self, name: str, facts: dict[str, str], prose: Prose) -> None:
        parents = self._path[-3:-1]
        if name == "pStyle" and parents == ["p", "pPr"]:
            self._in_code_paragraph = facts.get("val") in self._code
            self._paragraph_font = self._styles.font(facts.get("val", "")) or self._styles.base_font
        elif name == "rStyle" and parents[0] == "r":
            self._in_code_run = facts.get("val") in self._code
            self._run_font = self._styles.font(facts.get("val", "")) or self._run_font
        elif name == "rFonts" and parents[0] == "r":
            self._run_font = font_of(facts) or self._run_font
        elif name == "vertAlign" and parents[0] == "r":
            self._is_raised = facts.get("val") != "baseline"
        elif name == "fldChar":
            step = facts.get("fldCharType")
            if step != "begin":
                del self._fields[-1:]
            if step != "end":
                self._fields.append(step == "separate")
        elif name in ("br", "cr"):
            prose.add_line_break()
        elif name == "formula":
            prose.add_fixed(OBJECT)
        elif name in _SIGNS and parents[-1] == "r":
            prose.add_fixed(_SIGNS[name])

    def _end(self, qualified: str) -> None:
        name = self._path.pop()
        if name == "p":
            self._finished.append(self._open.pop())
        elif name == "moveFrom":
            self._moved -= 1
        elif name == "t" and self._open and not self._moved and self._fields[-1:] != [False]:
            self._text(self._open[-1], self._parser.CurrentByteIndex)

    def _text(self, prose: Prose, end: int) -> None:
        source = self._source
        tag = _START_TAG.match(source, self._text_start, end)
        if not tag or (start := tag.end()) == end:
            return
        data = source[start:end]
        is_code = self._in_code_paragraph or self._in_code_run
        if is_code or is_symbol_font(self._run_font) or b"<" in data:  # no word processor writes CDATA
            prose.add_fixed(OBJECT)
            return
        if self._is_raised:  # as the number of a note is
            prose.add_fixed(" ")
        position, first = 0, len(prose.pieces)
        for escape in _ESCAPE.finditer(data):
            prose.add_flowing(data[position : escape.start()], start + position)
            position = escape.end()
            prose.add_escape(html.unescape(escape[0].decode()), start + escape.start(), start + position)
        prose.add_flowing(data[position:], start + position)
        if is_old_font(self._run_font):
            self._old_runs |= {piece[1]: (self._run_start, self._run_font) for piece in prose.pieces[first:]}

    def _old_font(self, piece: Piece) -> str:
        return self._old_runs.get(piece[1], (0, ""))[1] if piece[1] else ""

    def _old_text(self, prose: Prose) -> str:
        return "".join(piece[0] if self._old_font(piece) else " " for piece in prose.pieces).strip()

    def has_old_letters(self) -> bool:
        return any(not self._old_text(prose).isascii() for prose in self.paragraphs())

    def in_unicode(self, name: str) -> Iterator[Prose]:
        """The paragraphs, unless one needs converting first. `name` is the document's."""
        for prose in self.paragraphs():
            if self._old_runs:
                refuse_old_text(self._old_text(prose), f"{name}, {prose.place}")
            yield prose

    def in_family(self, family: str) -> Iterator[Prose]:
        """The paragraphs, with only the runs in these fonts, and those that have plainly lost such a font."""
        for prose in self.paragraphs():
            fonts = list(map(self._old_font, prose.pieces))
            rest = "".join(" " if font else piece[0] for piece, font in zip(prose.pieces, fonts, strict=True))
            has_lost_font = is_old_text(rest)
            for index, font in enumerate(fonts):
                is_chosen = font.startswith(family) if font else has_lost_font
                if not is_chosen and not prose.pieces[index][0].isspace():
                    prose.pieces[index] = (OBJECT, 0, 0, FIXED)
            yield prose

    def part(self, paragraphs: Iterator[Prose]) -> Part:
        return Part(paragraphs, partial(html.escape, quote=False), self._write)

    def _write(self, splices: list[Splice]) -> bytes:
        old = {self._old_runs.get(start) for start, _, text in splices if not text.isascii()}
        fonts = [splice for run in old if run for splice in unicode_font(self._source, *run)]
        return spliced(self._source, [*splices, *fonts, *_kept_spaces(self._source, splices)])


def _kept_spaces(source: bytes, splices: list[Splice]) -> list[Splice]:
    """Word drops a space at either end of a run, unless its tag says to keep it."""
    tag_ends = set()
    for start, end, text in splices:
        for edge, old in ((text[:1], source[start : start + 1]), (text[-1:], source[end - 1 : end])):
            if edge == " " and old != b" ":
                tag = source.rfind(b"<", 0, start)
                tag_end = source.index(b">", tag)
                if b"xml:space" not in source[tag:tag_end] and not source.startswith(b"<a:", tag):
                    tag_ends.add(tag_end)
    return [(end, end, ' xml:space="preserve"') for end in tag_ends]
