"""Reading XML as a stream, with each element's place in the bytes, so that the rest can be copied."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import IO, NamedTuple
from xml.parsers import expat

from chuviet.errors import InputError

MAX_ELEMENT_BYTES = 16 << 20
MAX_ELEMENT_PARTS = 8 << 14  # eight for each of a row's 16,384 cells
_BLOCK_BYTES, _LONG_BLOCK_BYTES = 1 << 17, 1 << 20
_START_TAG = re.compile(rb"""<(?:[^"'>]++|"[^"]*+"|'[^']*+')*+>""")
_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_ATTRIBUTE_ESCAPES = _ESCAPES | str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


class Element:
    __slots__ = ("attributes", "children", "closing", "name", "start", "text")

    def __init__(self, name: str, attributes: dict[str, str], start: int) -> None:
        """`name` lacks the prefix of the document's root. `start` and `closing` are where its tags begin."""
        self.name, self.attributes, self.start, self.closing = name, attributes, start, start
        self.children: list[Element] = []
        self.text = ""

    def child(self, name: str) -> "Element | None":
        for child in self.children:
            if child.name == name:
                return child
        return None

    def descendants(self, *names: str) -> Iterator["Element"]:
        """Those with one of `names` after any prefix, in the document's order."""
        waiting = self.children[::-1]
        while waiting:
            element = waiting.pop()
            if element.name.rpartition(":")[2] in names:
                yield element
            waiting += reversed(element.children)


class Splice(NamedTuple):
    start: int
    end: int
    xml: str


class Piece(NamedTuple):
    """The document's bytes from `offset` on, and the wanted elements, which lie wholly within them."""

    data: bytes
    offset: int
    prefix: str
    elements: list[Element]

    def tag(self, name: str, attributes: Mapping[str, str], content: str = "") -> str:
        return f"<{self.prefix}{name}{written_attributes(attributes)}>{content}</{self.prefix}{name}>"

    def replace(self, element: Element, xml: str) -> Splice:
        return Splice(element.start, self.end(element), xml)

    def insert_after(self, element: Element, xml: str) -> Splice:
        end = self.end(element)
        return Splice(end, end, xml)

    def set_attributes(self, element: Element, **changes: str) -> Splice:
        tag = self._start_tag(element)
        attributes, ending = (
            written_attributes(element.attributes | changes),
            "/>" if tag.endswith(b"/>") else ">",
        )
        return Splice(
            element.start, element.start + len(tag), f"<{self.prefix}{element.name}{attributes}{ending}"
        )

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        parts: list[bytes] = []
        position = 0
        for start, end, xml in sorted(splices):
            parts += self.data[position : start - self.offset], xml.encode()
            position = end - self.offset
        return b"".join([*parts, self.data[position:]])

    def _start_tag(self, element: Element) -> bytes:
        match = _START_TAG.match(self.data, element.start - self.offset)
        assert match
        return match[0]

    def end(self, element: Element) -> int:
        tag = self._start_tag(element)
        if tag.endswith(b"/>"):
            return element.start + len(tag)
        return self.offset + self.data.index(b">", element.closing - self.offset) + 1


def escaped(text: str) -> str:
    return text.translate(_ESCAPES) if "&" in text or "<" in text or ">" in text or "\r" in text else text


def written_attributes(attributes: Mapping[str, str]) -> str:
    return "".join([f' {name}="{value.translate(_ATTRIBUTE_ESCAPES)}"' for name, value in attributes.items()])


def read_pieces(file: IO[bytes], wanted: Collection[str], place: str) -> Iterator[Piece]:
    """All of the document's bytes, in order. Only the elements named in `wanted` are built."""
    parser = expat.ParserCreate()
    prefix: str | None = None
    unfinished: list[Element] = []
    finished: list[Element] = []
    cut = 0  # no wanted element spans this place
    parts = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal prefix, cut, parts
        if prefix is None:
            prefix = name[: name.find(":") + 1]
        position = parser.CurrentByteIndex
        name = name.removeprefix(prefix) if ":" in name or not prefix else ""
        if unfinished:
            parts += 1
            if parts > MAX_ELEMENT_PARTS:
                raise InputError(f"{place}: a row or another element has over the limit of 131,072 parts")
            element = Element(name, attributes, position)
            unfinished[-1].children.append(element)
            unfinished.append(element)
        else:
            cut, parts = position, 0
            if name in wanted:
                unfinished.append(Element(name, attributes, position))

    def end(name: str) -> None:
        if unfinished:
            element = unfinished.pop()
            element.closing = parser.CurrentByteIndex
            if not unfinished:
                finished.append(element)

    def characters(text: str) -> None:
        if unfinished:
            unfinished[-1].text += text

    def refuse_doctype(*details: object) -> None:
        raise InputError(f"{place}: its XML has a DOCTYPE, which the format forbids")

    def check_encoding(version: str, encoding: str | None, standalone: int) -> None:
        if encoding and encoding.lower() != "utf-8":
            raise _not_utf8(place)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.buffer_text = characters, True
    parser.buffer_size = _LONG_BLOCK_BYTES  # so that a long text comes in few parts
    parser.StartDoctypeDeclHandler, parser.XmlDeclHandler = refuse_doctype, check_encoding
    held, offset = b"", 0
    while True:
        # What is held is copied for each block, and expat may read it again.
        block = file.read(max(_BLOCK_BYTES, min(len(held), _LONG_BLOCK_BYTES)))
        if not offset and b"\0" in block[:4]:
            raise _not_utf8(place)
        try:
            parser.Parse(block, not block)
        except expat.ExpatError as error:
            raise InputError(f"{place}: damaged XML: {error}") from None
        held += block
        if not block:
            yield Piece(held, offset, prefix or "", finished)
            return
        # The last element waits for the next one to start, unless that has happened.
        count = len(finished) - bool(finished and finished[-1].start == cut)
        yield Piece(held[: cut - offset], offset, prefix or "", finished[:count])
        del finished[:count]
        held, offset = held[cut - offset :], cut
        if len(held) > MAX_ELEMENT_BYTES:
            raise InputError(f"{place}: a row or another element is longer than the limit of 16 MiB")


def _not_utf8(place: str) -> InputError:
    return InputError(f"{place}: its XML is not UTF-8; open the file in a spreadsheet and save it again")
