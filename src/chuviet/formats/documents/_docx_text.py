"""The paragraphs in one part of a Word document, each read whole across its runs."""

import html
import re
from collections.abc import Iterator
from functools import partial
from xml.parsers import expat

from chuviet.errors import InputError
from chuviet.formats.documents._kinds import SAVE_AS
from chuviet.formats.documents._prose import OBJECT, Part, Prose, Splice, spliced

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
_OTHERS = "p pPr r t br cr pStyle rStyle vertAlign fldChar moveFrom"
_NAMES = {
    **{f"{space} {name}": name for space in _NAMESPACES for name in (*_SIGNS, *_OTHERS.split())},
    **dict.fromkeys(_FORMULAS, "formula"),
}
# As Word, LibreOffice and pandoc name them. "Preformatted" styles are left out: pasted prose has them too.
_CODE_STYLES = ("code", "html code", "source code", "source text", "verbatim char", "macro")
_START_TAG = re.compile(rb"""<(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>""")
_ESCAPE = re.compile(rb"&[^;]+;")


def _parser(source: bytes, place: str) -> expat.XMLParserType:
    def refuse_doctype(*details: object) -> None:
        raise InputError(f"{place}: its XML has a DOCTYPE, which the format forbids")

    def check_encoding(version: str, encoding: str | None, standalone: int) -> None:
        if b"\0" in source[:4] or (encoding or "utf-8").lower() != "utf-8":
            raise InputError(f"{place}: its XML is not UTF-8; {SAVE_AS}")

    check_encoding("", None, 0)
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartDoctypeDeclHandler, parser.XmlDeclHandler = refuse_doctype, check_encoding
    return parser


def _feed(parser: expat.XMLParserType, block: bytes, place: str, *, is_last: bool) -> None:
    try:
        parser.Parse(block, is_last)
    except expat.ExpatError as error:
        raise InputError(f"{place}: damaged XML: {error}; if you can, {SAVE_AS}") from None


def elements(source: bytes, place: str) -> list[tuple[str, dict[str, str]]]:
    """Each one's name and attributes, without their namespaces."""
    found: list[tuple[str, dict[str, str]]] = []
    parser = _parser(source, place)
    parser.StartElementHandler = lambda name, attributes: found.append((_local(name), _facts(attributes)))
    _feed(parser, source, place, is_last=True)
    return found


def _local(name: str) -> str:
    return name.rpartition(" ")[2]


def _facts(attributes: dict[str, str]) -> dict[str, str]:
    return {_local(name): value for name, value in attributes.items()}


def code_styles(source: bytes, place: str) -> set[str]:
    """The ids of the styles for code, and of those that are based on one."""
    code, bases, style = set[str](), {}, ""
    for name, facts in elements(source, place):
        if name == "style":
            style = facts.get("styleId", "")
        elif name == "name" and facts.get("val", "").lower() in _CODE_STYLES:
            code.add(style)
        elif name == "basedOn":
            bases[style] = facts.get("val")
    return code | {style for style, base in bases.items() if base in code}


class _Reader:
    def __init__(self, source: bytes, place: str, label: str, code: set[str]) -> None:
        self._source, self._place, self._label, self._code = source, place, label, code
        self._parser = _parser(source, place)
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
            _feed(self._parser, self._source[start:end], self._place, is_last=end > len(self._source))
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
            self._in_code_paragraph = False
        elif name == "r":
            self._in_code_run = self._is_raised = False
        elif name == "t":
            self._text_start = self._parser.CurrentByteIndex
        elif name == "moveFrom":
            self._moved += 1
        elif self._open:
            self._note(name, _facts(attributes), self._open[-1])

    def _note(self, name: str, facts: dict[str, str], prose: Prose) -> None:
        parents = self._path[-3:-1]
        if name == "pStyle" and parents == ["p", "pPr"]:
            self._in_code_paragraph = facts.get("val") in self._code
        elif name == "rStyle" and parents[0] == "r":
            self._in_code_run = facts.get("val") in self._code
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
        if self._in_code_paragraph or self._in_code_run or b"<" in data:  # no word processor writes CDATA
            prose.add_fixed(OBJECT)
            return
        if self._is_raised:  # as the number of a note is
            prose.add_fixed(" ")
        position = 0
        for escape in _ESCAPE.finditer(data):
            prose.add_flowing(data[position : escape.start()], start + position)
            position = escape.end()
            prose.add_escape(html.unescape(escape[0].decode()), start + escape.start(), start + position)
        prose.add_flowing(data[position:], start + position)


def _written(source: bytes, splices: list[Splice]) -> bytes:
    """Word drops a space at either end of a run, unless its tag says to keep it."""
    tag_ends = set()
    for start, end, text in splices:
        for edge, old in ((text[:1], source[start : start + 1]), (text[-1:], source[end - 1 : end])):
            if edge == " " and old != b" ":
                tag = source.rfind(b"<", 0, start)
                tag_end = source.index(b">", tag)
                if b"xml:space" not in source[tag:tag_end] and not source.startswith(b"<a:", tag):
                    tag_ends.add(tag_end)
    return spliced(source, [*splices, *((end, end, ' xml:space="preserve"') for end in tag_ends)])


def text_part(source: bytes, place: str, label: str, code: set[str]) -> Part:
    """`label` starts each paragraph's place, and `code` holds the styles whose text is not prose."""
    paragraphs = _Reader(source, place, label, code).paragraphs()
    return Part(paragraphs, partial(html.escape, quote=False), partial(_written, source))
