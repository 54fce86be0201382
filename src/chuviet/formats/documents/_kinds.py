"""The document formats, the suffixes that name them, and the suffixes of files that are not prose."""

from pathlib import Path
from typing import Literal, TypeAlias

from chuviet._files import content_suffix
from chuviet.errors import InputError

Format: TypeAlias = Literal["text", "docx", "html", "markdown", "srt", "vtt", "json"]

TITLES: dict[Format, str] = {
    "text": "plain text",
    "docx": "DOCX",
    "html": "HTML",
    "markdown": "Markdown",
    "srt": "SRT",
    "vtt": "WebVTT",
    "json": "JSON",
}
_SUFFIXES: dict[Format, str] = {
    "docx": ".docx .docm .dotx .dotm",
    "html": ".html .htm .xhtml",
    "markdown": ".md .markdown",
    "srt": ".srt",
    "vtt": ".vtt",
    "json": ".json",
}
_CODE = """
    .asm .asp .aspx .bash .bat .c .cc .cjs .clj .cmake .cmd .cpp .cs .cshtml .css .cxx .dart .ejs .erb .erl
    .ex .exs .go .gradle .groovy .h .hbs .hh .hpp .hs .ipynb .java .jinja .jl .js .jsp .jsx .kt .kts .less
    .lua .m .mjs .mm .pas .php .pl .proto .ps1 .py .pyi .r .rb .rs .sass .scala .scss .sh .sql .svelte .swift
    .tf .ts .tsx .twig .vb .vbs .vue .zsh
"""
_STRUCTURES = """
    .adoc .arb .ass .bib .cfg .conf .conll .conllu .diff .eml .env .fodt .geojson .gpx .ics .ini .json5 .jsonc
    .kml .mbox .mdx .mht .mhtml .patch .plist .po .pot .properties .qmd .resx .rmd .rss .rst .ssa .strings
    .svg .tex .tmx .toml .ttml .vcf .xaml .xlf .xliff .xml .yaml .yml
"""
SAVE_AS = "open it in Word or LibreOffice, and save it as .docx"
_TO_CONVERT = {
    **dict.fromkeys((".doc", ".dot", ".odt", ".rtf", ".pages", ".wps"), SAVE_AS),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".epub"), "export its text as .docx, .html or .txt"),
    ".pdf": "use the document that it was made from, or export its text and add --wrapped",
}


def named_format(path: Path) -> Format | None:
    suffix = content_suffix(path)
    return next((name for name, suffixes in _SUFFIXES.items() if suffix in suffixes.split()), None)


def is_unread(path: Path) -> bool:
    """Whether the suffix says that plain lines would spoil the file, and no reader knows it."""
    return content_suffix(path) in (*_TO_CONVERT, *_CODE.split(), *_STRUCTURES.split())


def advice_to_convert(path: Path) -> str | None:
    suffix = content_suffix(path)
    return f"chuviet does not read {suffix} files; {_TO_CONVERT[suffix]}" if suffix in _TO_CONVERT else None


def refuse_unread(path: Path) -> None:
    suffix = content_suffix(path)
    if advice := advice_to_convert(path):
        raise InputError(f"{path}: {advice}")
    if is_unread(path):
        what = "source code" if suffix in _CODE.split() else "a structure that chuviet does not read"
        raise InputError(
            f"{path}: {suffix} is {what}, and its names would be taken for words; "
            "to read it as plain lines all the same, add --format text"
        )
