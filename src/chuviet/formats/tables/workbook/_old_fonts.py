"""A cell that gains Unicode letters loses a font from before Unicode, which would draw them as others."""

import re
from collections.abc import Iterator

from chuviet.formats._old_text import is_old_font
from chuviet.formats.tables._xml_pieces import Element, Piece, Splice
from chuviet.formats.tables.workbook._cells import Text
from chuviet.formats.tables.workbook._package import Package

_OLD_NAME = re.compile(r'(?:\.Vn|VNI-)[^"]*')
_IN_RUN = re.compile(f'(?<=<\0rFont val="){_OLD_NAME.pattern}')


class OldFonts:
    """Each style with such a font gets a twin, so that the cells that do not change keep theirs."""

    def __init__(self, package: Package) -> None:
        self.part = next(iter(package.related(package.workbook, "styles").values()), "")
        self.is_used = False
        fonts = next(package.elements(self.part, "fonts"), None) if self.part else None
        self._fonts = _twins([is_old_font(_name(font)) for font in fonts.children] if fonts else [])
        styles = next(package.elements(self.part, "cellXfs"), None) if self._fonts else None
        self._styles = _twins(
            [style.attributes.get("fontId", "0") in self._fonts for style in styles.children]
            if styles
            else []
        )
        self._names = {
            number: _name(fonts.children[int(styles.children[int(number)].attributes.get("fontId", "0"))])
            for number in self._styles
            if fonts and styles
        }

    @property
    def in_any_style(self) -> bool:
        return bool(self._styles)

    def of_cell(self, attributes: dict[str, str], text: Text) -> list[str]:
        """The names of its old fonts."""
        own = [self._names[style]] if (style := attributes.get("s", "0")) in self._names else []
        runs = () if isinstance(text, str) else text
        return own + [name for run in runs for name in _IN_RUN.findall(run.font or "")]

    def replaced(self, attributes: dict[str, str], text: Text) -> tuple[dict[str, str], Text]:
        """A cell's attributes and runs, in fonts for Unicode."""
        if twin := self._styles.get(attributes.get("s", "0")):
            attributes, self.is_used = attributes | {"s": twin}, True
        if isinstance(text, str):
            return attributes, text
        return attributes, [
            run._replace(font=run.font and _IN_RUN.sub(lambda old: _new_name(old[0]), run.font))
            for run in text
        ]

    def in_styles(self, piece: Piece, styles: Element) -> Iterator[Splice]:
        """`styles` is the list of fonts, or that of the cells' styles."""
        twins = []
        for number in self._fonts if styles.name == "fonts" else self._styles:
            old = styles.children[int(number)]
            if styles.name == "fonts" and (name := old.child("name")):
                change = piece.set_attributes(name, val=_new_name(name.attributes["val"]))
            else:
                change = piece.set_attributes(
                    old, fontId=self._fonts[old.attributes.get("fontId", "0")], applyFont="1"
                )
            data = piece.data[old.start - piece.offset : piece.end(old) - piece.offset]
            twins.append(piece._replace(data=data, offset=old.start).spliced([change]).decode())
        yield piece.set_attributes(styles, count=str(len(styles.children) + len(twins)))
        yield piece.insert_after(styles.children[-1], "".join(twins))


def _name(font: Element) -> str:
    name = font.child("name")
    return name.attributes.get("val", "") if name else ""


def _new_name(old: str) -> str:
    return "Arial" if "Arial" in old or "Helve" in old else "Times New Roman"


def _twins(wanted: list[bool]) -> dict[str, str]:
    """From the number of each item that is `wanted` to that of its copy, at the end of the list."""
    numbers = [number for number, is_wanted in enumerate(wanted) if is_wanted]
    return {str(number): str(twin) for twin, number in enumerate(numbers, len(wanted))}
