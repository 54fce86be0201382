"""Segmented text: a sentence a line with a joiner inside its words, or a format that has a word a row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import get_args

from chuviet.errors import InputError
from chuviet.formats.entities._enamex import TAG
from chuviet.formats.entities._files import FORMATS, detect, sampled_lines
from chuviet.formats.entities._records import Loss, Settings
from chuviet.formats.entities._tags import spaced

_SIGN_IN_A_WORD = re.compile(r"(?<=[^\W\d_]|[\u0300-\u036f])(?:[^\w\s\u0300-\u036f]|_){1,16}(?=[^\W\d_])")
_STRAY_SHARE = 0.2  # a true joiner far outnumbers the hyphens and stops inside words


def check_visible(joiner: str) -> None:
    if joiner.split() != [joiner]:
        raise InputError("to read segmented text, the joiner cannot be empty or hold a space")


def other_joiner(lines: Sequence[str], joiner: str) -> str | None:
    """The sign that joins the words of these lines, if it is plainly not `joiner`."""
    signs = Counter(sign for line in lines for sign in _SIGN_IN_A_WORD.findall(line))
    joins = sum(line.count(joiner) for line in lines)
    return next(
        (sign for sign, times in signs.most_common(1) if joins < _STRAY_SHARE * times and sign != joiner),
        None,
    )


def check_joined(lines: Sequence[str], joiner: str, name: object) -> None:
    """Refuse gold text that is not segmented, or is joined by another sign."""
    sign = other_joiner(lines, joiner)
    if sign or not any(joiner in line for line in lines):
        amount = "hardly any" if any(joiner in line for line in lines) else "no"
        remedy = f"if {sign!r} joins them, name it with --joiner" if sign else "give segmented text"
        raise InputError(f"{name} has {amount} word of several syllables, such as học{joiner}sinh; {remedy}")


def read_segmented(path: Path, joiner: str, encoding: str) -> Iterator[list[str]]:
    """The words of each sentence that has any, with spaces between their syllables."""
    check_visible(joiner)
    sample, lines = sampled_lines(path, encoding)
    format = detect(path, sample)
    if format == "enamex" and not any(map(TAG.search, sample)):  # plain text
        yield from (words_of(line, joiner) for _, line in lines if line.strip())
        return
    for record in FORMATS[format].read(lines, Settings(joiner=joiner, drop=get_args(Loss))):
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
