"""HTML, through a tokenizer that follows the WHATWG standard, as browsers do."""

import codecs
import html
import re
from collections.abc import Iterator

from turbohtml import Token, TokenType, tokenize

from chuviet.formats.documents._prose import OBJECT, LineCounter, Part, Prose, Splice, spliced

# Any other element parts the text around it.
_INLINE = {
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "data", "dfn", "em", "font", "i", "mark",
    "nobr", "q", "s", "small", "span", "strike", "strong", "time", "u", "wbr",
}  # fmt: skip
# These stand within a sentence, but never within a word.
_SPACED = {"del", "img", "input", "ins", "picture", "rp", "rt", "ruby", "source", "sub", "sup"}
_INLINE_CODE = {"code", "kbd", "math", "samp", "tt", "var"}
_UNSEEN = {"script", "style"}
_CODE = _INLINE_CODE | _UNSEEN | {"iframe", "listing", "noembed", "noframes", "plaintext", "pre", "xmp"}
_PROSE_ATTRIBUTES = (b"alt", b"title", b"placeholder")
_MAY_HAVE_PROSE = re.compile(rb"(?i)alt|title|placeholder")
_TAG_NAME = re.compile(rb"<[^\s/>]*")
_ATTRIBUTE = re.compile(rb"""([^\s/>][^\s/>=]*+)(?:\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]*)))?""")
_REFERENCE = re.compile(rb"&(?:#[xX][0-9a-fA-F]{1,8};?|#[0-9]{1,8};?|[A-Za-z][A-Za-z0-9]{0,31};?)")
# Without its ampersands, text is given as it was written.
_ONE_LINE = bytes.maketrans(b"\r\n&", b"  _")
# These are read as comments. "</>" would leave no token, and a title that closes itself, as in an SVG icon,
# would make text of all that follows.
_EMPTY_ELEMENT = re.compile(r"(?i)<(?:/(?=>)|t(?=(?:itle|extarea)\b[^<>]*/>))")
# A server runs these first, so a ">" in one ends nothing.
_PHP = re.compile(r"(?is)(?<=<\?)(?:php\s|=).*?(?=(\?>)|\Z)")
# Their fonts draw a word such as "chat" as a picture.
_ICON = re.compile(rb"""(?i)<mat-icon\b|\sclass\s*+=\s*+["']?[^"'<>=]*?\bmaterial-(?:icons|symbols)""")
_CHARSET = re.compile(rb"""(?i)(?<![\w-])charset\s*=\s*["']?([\w.:-]+)""")


class HtmlReader:
    """Paragraphs gather in `finished`. Markdown adds its own text to the same ones."""

    def __init__(self, source: bytes) -> None:
        self.finished: list[Prose] = []
        self.charset: Splice | None = None
        self._code_depth = 0
        self._lines = LineCounter(source)
        self._unquoted: set[int] = set()
        self._open: Prose | None = None
        self._closed = ""  # the inline element that ended after the last text
        self._in_icon = False

    @property
    def is_frozen(self) -> bool:
        """Whether the text that comes now is no prose."""
        return bool(self._code_depth) or self._in_icon

    def thaw(self) -> None:
        self._code_depth, self._in_icon = 0, False

    def paragraph(self, offset: int) -> Prose:
        self._open = self._open or Prose(self._lines.place(offset))
        return self._open

    def close(self) -> None:
        if self._open:
            self.finished.append(self._open)
        self._open, self._closed = None, ""

    def taken(self) -> list[Prose]:
        finished, self.finished = self.finished, []
        return finished

    def read(self, data: bytes, offset: int, *, in_noscript: bool = False) -> Iterator[Prose]:
        is_noscript = False
        for token, start, end in _tokens(data):
            if token.type != TokenType.TEXT:
                self._markup(token, data[start:end], offset + start)
                is_noscript = token.type == TokenType.START_TAG and token.tag == "noscript"
                yield from self.taken()
            elif not is_noscript:
                self._text(data[start:end], offset + start)
            elif not in_noscript:  # the tokenizer gives its markup as text
                yield from self.read(data[start:end], offset + start, in_noscript=True)

    def read_tag(self, data: bytes, offset: int) -> None:
        for token, start, end in _tokens(data):
            self._markup(token, data[start:end], offset + start)
            return

    def guarded(self, splices: list[Splice]) -> list[Splice]:
        """A new space would end an attribute that has no quotes."""
        return [
            (start, end, text.replace(" ", "&#32;") if start in self._unquoted else text)
            for start, end, text in splices
        ]

    def _text(self, data: bytes, offset: int) -> None:
        if self.is_frozen or not (self._open or data.strip()):
            return
        prose = self.paragraph(offset + len(data) - len(data.lstrip()))
        # Style sheets often set such elements apart, as in a menu.
        if self._closed and data[:1].isupper() and prose.pieces and prose.pieces[-1][0][-1:].islower():
            prose.add_fixed("\n")
        if not data.isspace():
            self._closed = ""
        _add_text(prose, data, offset)

    def _markup(self, token: Token, data: bytes, offset: int) -> None:
        name, opens = token.tag, token.type == TokenType.START_TAG
        if not name:
            return
        self._in_icon = opens and name in ("i", "span", "mat-icon") and bool(_ICON.search(data))
        if self._in_icon and self._open:
            self._open.add_fixed(" ")
        if opens and name not in ("link", "style") and not self._code_depth and _MAY_HAVE_PROSE.search(data):
            self._attributes(data, offset)
        if name in _CODE:
            if opens and name in _INLINE_CODE and not self._code_depth:
                self.paragraph(offset).add_fixed(OBJECT)
            elif name not in _INLINE_CODE and name not in _UNSEEN:
                self.close()
            if not (name == "math" and token.self_closing):
                self._code_depth = max(self._code_depth + (1 if opens else -1), 0)
        elif name in _INLINE:
            if opens and self._open and name == self._closed == "a":
                self._open.add_line_break()
            self._closed = self._closed if opens else name
        elif name == "br" and self._open:
            self._open.add_line_break()
        elif name in _SPACED and self._open:
            self._open.add_fixed(" ")
        else:
            self.close()
        if name == "meta" and not self.charset and (found := _CHARSET.search(data)):
            self.charset = offset + found.start(1), offset + found.end(1), found[1].decode()

    def _attributes(self, tag: bytes, offset: int) -> None:
        name = _TAG_NAME.match(tag)
        for attribute in _ATTRIBUTE.finditer(tag, name.end() if name else 0):
            group = attribute.lastindex or 1
            if group > 1 and attribute[1].lower() in _PROSE_ATTRIBUTES:
                prose = Prose(self._lines.place(offset))
                _add_text(prose, attribute[group], offset + attribute.start(group))
                if group == 4:
                    self._unquoted.update(piece[1] for piece in prose.pieces)
                self.finished.append(prose)


def _tokens(data: bytes) -> Iterator[tuple[Token, int, int]]:
    """With their spans. In Latin-1 a character is a byte, and on one line a column is an offset."""
    text = data.translate(_ONE_LINE).decode("latin-1")
    text = _EMPTY_ELEMENT.sub("<?", text)
    text = _PHP.sub(lambda code: code[0].replace(">", "_") if code[1] else code[0], text)
    for token in tokenize(text, capture_source=True, capture_attributes=False):
        yield token, token.col, token.col + len(token.source or token.data or "")


def _add_text(prose: Prose, data: bytes, offset: int) -> None:
    position = 0
    for reference in _REFERENCE.finditer(data):
        prose.add_flowing(data[position : reference.start()], offset + position)
        position = reference.end()
        written = reference[0].decode()
        meant = html.unescape(written)
        if meant != written:
            prose.add_escape(meant, offset + reference.start(), offset + position)
        elif written.endswith(";"):
            prose.add_fixed(written)
        else:  # as in "R&D"
            prose.add(written, offset + reference.start(), offset + position)
    prose.add_flowing(data[position:], offset + position)


def html_part(source: bytes, *, was_utf8: bool) -> Part:
    reader = HtmlReader(source)

    def paragraphs() -> Iterator[Prose]:
        start = len(codecs.BOM_UTF8) * source.startswith(codecs.BOM_UTF8)
        yield from reader.read(source[start:], start)
        reader.close()
        yield from reader.taken()

    def write(splices: list[Splice]) -> bytes:
        splices = reader.guarded(splices)
        if reader.charset and reader.charset[2].lower() not in ("utf-8", "utf8"):
            if source.isascii():  # the page stays true to its declaration
                return spliced(source, splices, encoding="ascii")
            if not was_utf8:
                splices.append((*reader.charset[:2], "utf-8"))
        return spliced(source, splices)

    return Part(paragraphs(), html.escape, write)
