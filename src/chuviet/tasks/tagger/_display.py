"""Showing nested entities as brackets, in a terminal and in a notebook."""

import html
import re
import zlib
from collections.abc import Iterable

from chuviet.formats.entities._annotated import Labelled, marked_up

# A terminal's colour, which its theme keeps readable, and the same hue as red, green and blue.
_PALETTE = (
    (34, "59,130,246"),
    (32, "34,170,94"),
    (35, "190,90,230"),
    (33, "225,160,20"),
    (36, "20,175,190"),
    (31, "235,80,80"),
)
_USUAL = ("PER", "LOC", "ORG", "MISC")
# Controls but tab and line feed, and the characters that reorder what follows them.
_COMMANDS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def to_brackets(text: str, spans: Iterable[Labelled]) -> str:
    """`[ORG UBND [LOC tỉnh Đồng Nai]]`. The text is copied as it is: for a terminal, add `printable`."""
    return marked_up(text, spans, lambda labels: (f"[{labels[-1]} ", "]"))


def printable(text: str) -> str:
    """With whatever a terminal would obey spelled out, as in `\\x1b`."""
    return _COMMANDS.sub(lambda match: ascii(match[0])[1:-1], text)


def to_ansi(text: str, spans: Iterable[Labelled]) -> str:
    """The brackets, each entity in its label's colour."""

    def marks(labels: list[str]) -> tuple[str, str]:
        around = _colour(labels[-2])[0] if len(labels) > 1 else 0
        return f"\x1b[{_colour(labels[-1])[0]};1m[{printable(labels[-1])}\x1b[22m ", f"]\x1b[{around}m"

    return marked_up(text, spans, marks, printable)


def to_html(text: str, spans: Iterable[Labelled]) -> str:
    """A block with inline styles. Tints are translucent and letters keep their colour, to suit any theme."""

    def marks(labels: list[str]) -> tuple[str, str]:
        colour, padding = _colour(labels[-1])[1], max(0.0, 0.45 - 0.15 * len(labels))
        return (
            f'<mark style="color:inherit;background:rgba({colour},.2);border:1px solid rgb({colour});'
            f'border-radius:.35em;padding:{padding:.2f}em .3em">',
            '<span style="font-size:.7em;font-weight:bold;margin-left:.5em;user-select:none">'
            f"{html.escape(labels[-1])}</span></mark>",
        )

    # The classes keep MathJax 2 and 3 from typesetting what stands between two dollar signs.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="line-height:2.3;white-space:pre-wrap">'
        f"{marked_up(text, spans, marks, html.escape)}</div>"
    )


def _colour(label: str) -> tuple[int, str]:
    index = _USUAL.index(label) if label in _USUAL else zlib.crc32(label.encode("utf-8", "surrogatepass"))
    return _PALETTE[index % len(_PALETTE)]
