"""VLSP 2018: a paragraph a line, with ENAMEX tags. It is not XML, and has no escapes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from chuviet.errors import InputError
from chuviet.formats.entities._annotated import (
    MAX_DEPTH,
    TOO_DEEP,
    Annotated,
    Span,
    checked_label,
    marked_up,
    nested,
    quoted,
    trimmed,
)
from chuviet.formats.entities._plain_text import on_one_line
from chuviet.formats.entities._records import Lines, Notes, Place, Record, Settings

SHORT_LABELS = {"PERSON": "PER", "LOCATION": "LOC", "ORGANIZATION": "ORG", "MISCELLANEOUS": "MISC"}
ATTRIBUTES = "enamex_attributes"
_LONG_LABELS = {short: long for long, short in SHORT_LABELS.items()}
# It also matches a tag without its ">", so that a broken one is not taken for text.
TAG = re.compile(r"<\s*(/\s*)?ENAMEX([^<>]*)(>?)", re.IGNORECASE)
_TYPE = re.compile(r"""\bTYPE\s*=\s*(?:["“”]([^"“”]*)["“”]|'([^']*)'|([\w-]+)(?!\S))""", re.IGNORECASE)


def read(lines: Lines, settings: Settings) -> Iterator[Record]:
    for place, line in lines:
        with place.blamed():
            record = _parse(line, place, settings.notes)
        if record.item.text.strip():
            yield record


def _parse(line: str, place: Place, notes: Notes) -> Record:
    pieces: list[str] = []
    spans: list[Span] = []
    attributes: list[str] = []  # each span's, besides TYPE
    unclosed: list[tuple[int, int]] = []  # an index of `spans`, and its tag's column
    copied = length = 0
    for tag in TAG.finditer(line):
        pieces.append(line[copied : tag.start()])
        length += tag.start() - copied
        copied, column = tag.end(), tag.start() + 1
        if not tag[3]:
            raise InputError(f"the ENAMEX tag at column {column} has no '>'")
        if tag[1]:
            if not unclosed:
                raise InputError(f"the </ENAMEX> at column {column} closes nothing")
            index, _ = unclosed.pop()
            spans[index] = spans[index]._replace(end=length)
            continue
        if len(unclosed) == MAX_DEPTH:
            raise InputError(TOO_DEEP)
        if not (named := _TYPE.search(tag[2])):
            raise InputError(f'the ENAMEX tag at column {column} has no TYPE="…"')
        label = checked_label("".join(named.groups("")))
        attributes.append(_TYPE.sub("", tag[2], 1).strip())
        unclosed.append((len(spans), column))
        spans.append(Span(length, length, SHORT_LABELS.get(label.upper(), label)))
    if unclosed:
        raise InputError(f"the ENAMEX tag at column {unclosed[-1][1]} is not closed on its line")

    text = "".join([*pieces, line[copied:]])
    spans = [Span(*trimmed(text, start, end), label) for start, end, label in spans]
    for start, end, label in spans:
        if start == end:
            notes.add("ENAMEX tags dropped, as they hold no text", place, label)
    kept = nested(text, (span for span in spans if span.start < span.end))
    fields = {span: {ATTRIBUTES: others} for span, others in zip(spans, attributes, strict=True) if others}
    return Record(Annotated(text, kept), place, span_fields=[fields.get(span, {}) for span in kept])


def write(records: Iterable[Record], settings: Settings) -> Iterator[str]:
    for record in records:
        text = on_one_line(record, settings)
        fields = iter(record.span_fields if settings.keeps_columns("enamex") else ())
        with record.place.blamed():
            if tag := TAG.search(text):
                raise InputError(f"the text holds {quoted(tag[0])}, which ENAMEX cannot escape")
            line = marked_up(text, record.item.spans, partial(_tags, fields))
        yield line + "\n"


def _tags(fields: Iterator[Mapping[str, Any]], labels: list[str]) -> tuple[str, str]:
    label, others = labels[-1], str(next(fields, {}).get(ATTRIBUTES, ""))
    if re.search("[<>\\r\\n]", others):
        raise InputError(f"ENAMEX cannot hold the attributes {quoted(others)}")
    if re.search('["“”<>]', label):
        raise InputError(f"ENAMEX cannot hold the label {quoted(label)}")
    return f'<ENAMEX TYPE="{_LONG_LABELS.get(label, label)}"{" " * bool(others)}{others}>', "</ENAMEX>"
