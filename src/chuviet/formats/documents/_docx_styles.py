"""What a Word document's styles say of its text: which is code, and which has a font from before Unicode."""

import re
from collections.abc import Iterable, Iterator

from chuviet.formats.documents._prose import Splice

# As Word, LibreOffice and pandoc name them.
_CODE = ("code", "html code", "source code", "source text", "verbatim char", "macro")
_PREFORMATTED = ("html preformatted", "preformatted text")
_MAX_ANCESTORS = 20
_RUN_START = re.compile(
    rb"<w:r\b[^>]*>\s*(?:(<w:rPr\s*/>)|<w:rPr>\s*(?:<w:rStyle\b[^>]*/>\s*)?(<w:rFonts\b[^>]*/>|))?"
)


class Styles:
    def __init__(self, elements: Iterable[tuple[str, dict[str, str]]]) -> None:
        self._names: dict[str, str] = {}
        self._bases: dict[str, str] = {}
        self._fonts: dict[str, str] = {}
        style = default = ""  # the document's defaults come before any style
        for name, facts in elements:
            if name == "style":
                style = facts.get("styleId", "?")
                if facts.get("type") == "paragraph" and facts.get("default") in ("1", "true", "on"):
                    default = style
            elif name == "name":
                self._names[style] = facts.get("val", "").lower().replace("_", " ")
            elif name == "basedOn":
                self._bases[style] = facts.get("val", "")
            elif name == "rFonts":
                self._fonts.setdefault(style, font_of(facts))
        self.base_font = self._fonts.pop("", "")
        self.default_font = self.font(default) or self.base_font

    def font(self, style: str) -> str:
        return next(filter(None, map(self._fonts.get, self._lineage(style))), "")

    def code_in(self, part: bytes) -> set[str]:
        """A text file that was saved as a document is preformatted throughout, and is no code."""
        code = {s for s in self._names if any(self._names.get(base) in _CODE for base in self._lineage(s))}
        for name in _PREFORMATTED:
            style = next((style for style in self._names if self._names[style] == name), None)
            if style and part.count(f'"{style}"'.encode()) < 0.9 * part.count(b"</w:p>"):
                code.add(style)
        return code

    def _lineage(self, style: str) -> Iterator[str]:
        for _ in range(_MAX_ANCESTORS):
            yield style
            if not (style := self._bases.get(style, "")):
                return


def font_of(facts: dict[str, str]) -> str:
    """The one that letters with marks get."""
    return facts.get("hAnsiTheme") or facts.get("hAnsi", "")


def is_symbol_font(font: str) -> bool:
    """Its letters are drawn as ticks, arrows or Greek."""
    return font == "Symbol" or font.startswith(("Wingdings", "Webdings"))


def unicode_font(source: bytes, run_start: int, old: str) -> list[Splice]:
    """For a run that gains Unicode letters, which its old font would show as others."""
    head = _RUN_START.match(source, run_start)
    if not head:
        return []
    name = "Arial" if "Arial" in old or "Helve" in old else "Times New Roman"
    font = f'<w:rFonts w:ascii="{name}" w:hAnsi="{name}"/>'
    if old.startswith(".Vn") and old.endswith("H"):  # such a font has only capitals
        font += "<w:caps/>"
    if head[2] is not None:
        return [(*head.span(2), font)]
    return [(head.start(1) if head[1] else head.end(), head.end(), f"<w:rPr>{font}</w:rPr>")]
