"""Parsing the XML of a Word document with expat."""

from xml.parsers import expat

from chuviet.errors import InputError
from chuviet.formats.documents._kinds import SAVE_AS


def new_parser(source: bytes, place: str) -> expat.XMLParserType:
    def refuse_doctype(*details: object) -> None:
        raise InputError(f"{place}: its XML has a DOCTYPE, which the format forbids")

    def check_encoding(version: str, encoding: str | None, standalone: int) -> None:
        if b"\0" in source[:4] or (encoding or "utf-8").lower() != "utf-8":
            raise InputError(f"{place}: its XML is not UTF-8; {SAVE_AS}")

    check_encoding("", None, 0)
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartDoctypeDeclHandler, parser.XmlDeclHandler = refuse_doctype, check_encoding
    return parser


def feed(parser: expat.XMLParserType, block: bytes, place: str, *, is_last: bool) -> None:
    try:
        parser.Parse(block, is_last)
    except expat.ExpatError as error:
        raise InputError(f"{place}: damaged XML: {error}; if you can, {SAVE_AS}") from None


def elements(source: bytes, place: str) -> list[tuple[str, dict[str, str]]]:
    """Each one's name and attributes, without their namespaces."""
    found: list[tuple[str, dict[str, str]]] = []
    parser = new_parser(source, place)
    parser.StartElementHandler = lambda name, attributes: found.append((_local(name), facts_of(attributes)))
    feed(parser, source, place, is_last=True)
    return found


def _local(name: str) -> str:
    return name.rpartition(" ")[2]


def facts_of(attributes: dict[str, str]) -> dict[str, str]:
    return {_local(name): value for name, value in attributes.items()}
