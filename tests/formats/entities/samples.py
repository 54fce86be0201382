"""Annotated text for tests, and the commands called without starting a process."""

import re
import warnings

from hypothesis import strategies as st

from chuviet.cli._convert import convert
from chuviet.formats.entities._annotated import Annotated, Span
from chuviet.formats.entities._files import read_annotated

WORDS = [
    *("Hà Nội", "tỉnh", "UBND", "Vie\u0323\u0302t Nam", "Ðà", "👨‍👩‍👧", "U-23", "B-PER", "O", "1", "2"),
    *("#", "# a", "<", "<s>", "&amp;", '"', "|", "=", "_", "{", "a@b_c.vn"),
]
LABELS = ["PER", "LOC", "ORG", "MISC", "PATIENT_ID", "NP", "tên-người", "a b"]


def marked(bracketed):
    """`[ORG UBND [LOC Huế]]` as text and spans."""
    text, spans, unclosed = "", [], []
    for piece in re.findall(r"\[\S+ |\]|[^\[\]]+", bracketed):
        if piece[0] == "[":
            unclosed.append(len(spans))
            spans.append(Span(len(text), 0, piece[1:-1]))
        elif piece == "]":
            index = unclosed.pop()
            spans[index] = spans[index]._replace(end=len(text))
        else:
            text += piece
    return Annotated(text, spans)


def named(item):
    return [(item.text[start:end], label) for start, end, label in item.spans]


@st.composite
def nested_spans(draw, length, depth=4):
    """In order, by construction. Two may share an extent, with different labels."""

    def within(start, stop, levels):
        while levels and start < stop and draw(st.integers(0, 2)):
            first = draw(st.integers(start, stop - 1))
            start = draw(st.integers(first + 1, stop))
            yield Span(first, start, draw(st.sampled_from(LABELS)))
            yield from within(first, start, levels - 1)

    return list(dict.fromkeys(within(0, length, depth)))


@st.composite
def sentences(draw, gaps=(" ",), depth=4):
    text, words = "", []
    for word in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=7)):
        text += draw(st.sampled_from(gaps)) if text else ""
        words.append((len(text), len(text) + len(word)))
        text += word
    spans = draw(nested_spans(len(words), depth))
    return Annotated(text, [Span(words[a][0], words[b - 1][1], label) for a, b, label in spans], words)


def as_json(item):
    fields = {"text": item.text, "entities": [span._asdict() for span in item.spans]}
    return fields | ({"words": [{"start": a, "end": b} for a, b in item.words]} if item.words else {})


def with_warnings(function, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = function(*arguments, **options)
    return result, "\n".join(str(warning.message) for warning in caught)


def read(path, format=None):
    """The items, and what was warned of."""
    return with_warnings(list, read_annotated(path, format))


def converted(source, output, **options):
    """What was warned of."""
    return with_warnings(convert, [source], output=output, **options)[1]


def saved(path, content):
    path.write_bytes(content.encode())
    return path
