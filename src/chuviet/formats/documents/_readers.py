"""Choosing a format's reader, and giving it the file. Each is imported only when it is used."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence

from chuviet.errors import InputError
from chuviet.formats.documents._kinds import TITLES, Format
from chuviet.formats.documents._prose import Part

# Of the formats that are held in memory.
MAX_MEBIBYTES: dict[Format, int] = {"docx": 1024, "html": 128, "markdown": 32, "json": 256}


def edited_document(
    blocks: Iterable[bytes],
    kind: Format,
    name: str,
    edit: Callable[[Iterable[Part]], Iterator[bytes]],
    *,
    paths: Sequence[str] = (),
    encoding: str = "utf-8",
    converts: bool = False,
    family: str | None = None,
) -> Iterator[bytes]:
    """`blocks` are the bytes of a DOCX file, or else whole lines that were turned from `encoding` to UTF-8.

    Plain text is read as wrapped. `paths` choose among the values of JSON. `edited_docx` explains the rest.
    """
    if kind not in MAX_MEBIBYTES:
        from chuviet.formats.documents._lines import Subtitles, WrappedText

        flow = WrappedText() if kind == "text" else Subtitles(name, is_vtt=kind == "vtt")
        return edit(flow.parts(blocks))
    source = _whole(blocks, kind, name)
    if kind == "docx":
        from chuviet.formats.documents._docx import edited_docx

        return edited_docx(source, name, edit, converts=converts, family=family)
    if kind == "html":
        from chuviet.formats.documents._html import html_part

        return edit([html_part(source, was_utf8=codecs.lookup(encoding).name == "utf-8")])
    if kind == "markdown":
        from chuviet.formats.documents._markdown import markdown_part

        return edit([markdown_part(source)])
    from chuviet.formats.documents._json import json_part

    return edit([json_part(source, name, paths)])


def _whole(blocks: Iterable[bytes], kind: Format, name: str) -> bytes:
    held, size = [], 0
    for block in blocks:
        held.append(block)
        size += len(block)
        if size > MAX_MEBIBYTES[kind] << 20:
            raise InputError(
                f"{name} is larger than the limit of {MAX_MEBIBYTES[kind]:,} MiB for {TITLES[kind]}; split it"
            )
    return b"".join(held)
