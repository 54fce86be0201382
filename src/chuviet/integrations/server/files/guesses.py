"""What the page proposes: which columns hold Vietnamese, and whether the first row is a header."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import median

from chuviet.formats.tables._header import is_usual_name, likely_header
from chuviet.formats.tables._samples import Sample
from chuviet.integrations.server.spellings import legal_spellings
from chuviet.tasks.restorer import family_share, role_of
from chuviet.text import strip

LONGEST = 1000  # characters of one cell or paragraph
SAMPLE_TEXTS, _SAMPLE_WORDS = 50, 10
LETTERS = re.compile(r"[^\W\d_]+")
_DIGIT = re.compile(r"\d")
_ROW_NUMBER, _LONG_NUMBER = re.compile(r"\d{1,3}"), re.compile(r"\+?\d{9,}")


def is_vietnamese(name: str, cells: Iterable[str]) -> bool:
    """Single words could be codes or logins, so their header must say that they are not."""
    texts = list(islice(filter(None, map(_words, cells)), SAMPLE_TEXTS))
    words = [word for text in texts for word in text]
    return _are_syllables(words) and (bool(role_of(name)) or 2 * len(words) > 3 * len(texts))


def _words(cell: str) -> list[str]:
    words = islice(filter(LETTERS.search, cell[:LONGEST].split()), _SAMPLE_WORDS)
    return [strip(word).strip(".,;:!?()\"'") for word in words]


def _are_syllables(words: list[str]) -> bool:
    return 2 * sum(any(legal_spellings(word)) for word in words) > len(words)


def has_header(sample: Sample) -> bool:
    if not sample.headless or any(map(_is_known_name, sample.names)):
        return True
    rows = sample.headless.rows
    first = list(likely_header(rows))
    under = rows[rows.index(first) + 1 :] if first else []
    if len(first) == 1:
        # A lone column is a list, unless it starts with a foreign word or a label over longer texts.
        words, lengths = _words(first[0]), [len(cell.split()) for (cell,) in under] or [0]
        is_label = not _are_syllables(words) or 2 * len(words) < min(median(lengths), 7)
        return is_label and not _is_data(first[0], [cell for (cell,) in under])
    if first and under and _ROW_NUMBER.fullmatch(first[0]) and under[0][0].isdigit():
        return False
    return not any(_is_data(cell, [row[at] for row in under]) for at, cell in enumerate(first))


def _is_known_name(cell: str) -> bool:
    """Unlike "Duong" or "Quan 1", which may as well be a person or a place."""
    is_plain = len(cell.split()) > 1 and not _DIGIT.search(cell)
    return is_usual_name(cell.rstrip("0123456789 ")) or (is_plain and bool(role_of(cell)))


def _is_data(cell: str, under: Sequence[str]) -> bool:
    """Whether it is a person, an address or a telephone number, like the cells under it."""
    words = cell.split()
    if len(words) > 1 and family_share([cell]) and family_share(under) > 0.4:
        return True
    may_be_one = _LONG_NUMBER.fullmatch(cell) or (len(words) > 2 and (cell[0].isdigit() or "," in cell))
    alike = sum(bool(_DIGIT.search(other)) and len(other.split()) >= min(len(words), 3) for other in under)
    return bool(may_be_one and _DIGIT.search(cell)) and 2 * alike > len(under)
