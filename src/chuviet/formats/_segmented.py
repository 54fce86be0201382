"""Segmented text: a sentence a line with a joiner inside its words, or a format that has a word a row."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from chuviet.errors import InputError
from chuviet.formats._enamex import TAG
from chuviet.formats._entity_files import FORMATS, detect, sampled_lines
from chuviet.formats._records import Settings
from chuviet.formats._tags import spaced


def check_visible(joiner: str) -> None:
    if joiner.split() != [joiner]:
        raise InputError("to read segmented text, the joiner cannot be empty or hold a space")


def read_segmented(path: Path, joiner: str, encoding: str) -> Iterator[list[str]]:
    """The words of each sentence that has any, with spaces between their syllables."""
    check_visible(joiner)
    sample, lines = sampled_lines(path, encoding)
    format = detect(path, sample)
    if format == "enamex" and not any(map(TAG.search, sample)):  # plain text
        yield from (words_of(line, joiner) for _, line in lines if line.strip())
        return
    for record in FORMATS[format].read(lines, Settings(joiner=joiner)):
        text, spans, words = record.item
        if words is None:
            raise record.place.error("this sentence is not divided into words")
        if spans and all(span.label == "W" for span in spans):  # a syllable a row, tagged B-W or I-W
            inside = {at for span in spans for at in range(span.start, span.end)}
            words = sorted([span[:2] for span in spans] + [word for word in words if word[0] not in inside])
        if words:
            yield [" ".join(text[start:end].split()) for start, end in words]


def words_of(line: str, joiner: str) -> list[str]:
    return [spaced(word, joiner) for word in line.split()]


def line_of(words: Iterable[str], joiner: str) -> str:
    return " ".join([joiner.join(word.split()) for word in words])
