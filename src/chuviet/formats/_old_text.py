"""Text in a font from before Unicode, which Word and Excel store as the Latin-1 characters of its bytes."""

from collections.abc import Callable
from typing import NamedTuple

from chuviet.errors import InputError

FAMILIES = {"tcvn3": ".Vn", "vni": "VNI-"}


class Conversion(NamedTuple):
    """Of a task that takes text to be in one of the FAMILIES, because the user has named it."""

    family: str
    rest: Callable[[str], str]
    """What the task does besides converting."""


def is_old_font(font: str) -> bool:
    return font.startswith(tuple(FAMILIES.values()))


def is_old_text(text: str) -> bool:
    """People also type Unicode, or no marks at all, without changing such a font."""
    if text.isascii():
        return False
    from chuviet.text._old_fonts import recognised_changes

    return any(map(recognised_changes, text.splitlines()))


def refuse_old_text(text: str, place: str) -> None:
    """For text in an old font. To add or remove marks there would spoil its letters for good."""
    if is_old_text(text):
        raise InputError(
            f"{place}: {text[:40]!r} is in a font from before Unicode; "
            "convert the file first, with `chuviet repair --only encoding`"
        )
