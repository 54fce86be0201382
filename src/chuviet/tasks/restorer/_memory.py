"""A user's corrections: spellings for the very same text, and evidence for any other."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from chuviet._files import AnyPath
from chuviet._forks import cached_property
from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.formats.tables._reading import read_columns
from chuviet.tasks.restorer._fields import Field
from chuviet.tasks.restorer._headers import family_share, role_of
from chuviet.tasks.restorer._spellings import (
    CELL_BREAK,
    WORD,
    includes,
    letters_of,
    sentence_spans,
    spelling_of,
)
from chuviet.text import strip

MAX_CHARACTERS = 32 << 20
MAX_PHRASES = 1_000_000
_RUN = re.compile(rf"{WORD.pattern}(?: ++{WORD.pattern})*+")
_COLUMN = re.compile(r"\b(?:line|row) \d+, (.+)")  # in a review's place
_CELL = re.compile(f"[^{CELL_BREAK}]+")


class Weights(NamedTuple):
    """How much likelier, in log10, a remembered spelling makes itself. benchmarks/review.py tunes these."""

    pair: float
    triple: float
    name: float
    """For a row of a few words that is a proper name."""


WEIGHTS = Weights(pair=0.3, triple=1.0, name=4.0)
_NAME_WORDS = range(3, 7)


class Recalled(NamedTuple):
    start: int
    end: int
    """With `start`, a span of the line."""
    spellings: Counter[str]
    """How many rows give each `spelling_of` the span."""


class _Entry(NamedTuple):
    spelling: str
    overruled: str
    """The input's spelling, if the user changed marks that were typed."""
    field: Field | None
    """That of the column in which it was reviewed."""


class Memory:
    def __init__(self, files: AnyPath | Iterable[AnyPath]) -> None:
        # By letters.
        self._rows: dict[str, list[_Entry]] = {}
        self._sentences: dict[str, list[_Entry]] = {}
        self._runs: Counter[str] = Counter()
        self._names: set[str] = set()
        self.files = [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))
        size = 0
        for file in self.files:
            for place, cells in read_columns(file, "result", "input", "place"):
                result, column = cells["result"], _COLUMN.search(cells.get("place", ""))
                size += len(result)
                if size > MAX_CHARACTERS:
                    raise InputError(f"{place}: the memory has more than the limit of 32 Mi characters")
                if result.strip():
                    self._add(result, cells.get("input", ""), place, _field_of(column[1]) if column else None)

    def _add(self, result: str, typed: str, place: str, field: Field | None) -> None:
        typed = normal_form("NFC", typed if typed.strip() else result)
        words = _words_for(typed, result, place)
        for line in typed.replace("\r", "\n").split("\n"):
            own = [next(words) for _ in WORD.finditer(line)]
            if not own:
                continue
            self._rows.setdefault(letters_of(line), []).append(_entry(line, own, field))
            if len(own) in _NAME_WORDS and (line.istitle() or line.isupper() or family_share([line])):
                self._names.add(" ".join(own))
            spans, first = list(sentence_spans(line)), 0
            for start, end in spans if len(spans) > 1 else ():
                sentence, count = line[start:end], len(WORD.findall(line, start, end))
                if count:
                    entry = _entry(sentence, own[first : first + count], field)
                    self._sentences.setdefault(letters_of(sentence), []).append(entry)
                first += count
        self._runs.update(map(spelling_of, _RUN.findall(result)))

    def recall(self, line: str, field: Field | None) -> list[Recalled]:
        """The whole line, or else those of its cells, or else of their sentences, that are remembered."""
        if found := self._recalled(line, 0, len(line), field):
            return [found]
        if CELL_BREAK in line:
            return [
                Recalled(cell.start() + start, cell.start() + end, spellings)
                for cell in _CELL.finditer(line)
                for start, end, spellings in self.recall(cell[0], field)
            ]
        spans = list(sentence_spans(line))
        return list(filter(None, (self._recalled(line, *span, field) for span in spans if len(spans) > 1)))

    def _recalled(self, line: str, start: int, end: int, field: Field | None) -> Recalled | None:
        key = letters_of(text := line[start:end])
        if not (entries := self._rows.get(key) or self._sentences.get(key)):
            return None
        typed = spelling_of(text)
        # The unit "bộ" says nothing of a customer named Bo, nor the name Tâm of the unit "tam".
        entries = [entry for entry in entries if {entry.field, field} != {"name", "unit"}]
        corrected = [spelling for spelling, overruled, _ in entries if overruled == typed]
        fitting = corrected or [spelling for spelling, *_ in entries if _keeps_marks(spelling, typed)]
        return Recalled(start, end, Counter(fitting)) if fitting else None

    @cached_property
    def evidence(self) -> list[tuple[float, str]]:
        """Phrases, each after its weight. One that is spelled in several ways shares its weight out."""
        pair, triple, name = WEIGHTS
        counts: Counter[str] = Counter()
        for run, count in self._runs.items():
            words = run.split()
            phrases = [" ".join(words[at : at + n]) for n in (2, 3) for at in range(len(words) - n + 1)]
            for phrase in [*phrases, run] if len(words) > 3 and run in self._names else phrases:
                if len(counts) < MAX_PHRASES or phrase in counts:
                    counts[phrase] += count
        bare = strip("\n".join(counts)).splitlines()
        totals: Counter[str] = Counter()
        for letters, count in zip(bare, counts.values(), strict=True):
            totals[letters] += count
        found = []
        for letters, (phrase, count) in zip(bare, counts.items(), strict=True):
            if weight := name if phrase in self._names else pair if phrase.count(" ") == 1 else triple:
                found.append((weight * count / totals[letters], phrase))
        return found


def _words_for(typed: str, result: str, place: str) -> Iterator[str]:
    """The result's spelling of each word of `typed`, though spaces and punctuation may have changed."""
    words, spelled = spelling_of(typed).split(), spelling_of(result).replace(" ", "")
    if _letters_and_digits(typed) != _letters_and_digits(result) or len(spelled) != sum(map(len, words)):
        raise InputError(
            f"{place}: the result {result[:60]!r} has other letters or digits than the input {typed[:60]!r}; "
            "change only the marks, or delete the row"
        )
    return (spelled[start:end] for start, end in pairwise(accumulate(map(len, words), initial=0)))


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, letters_of(text)))


@lru_cache(256)
def _field_of(header: str) -> Field | None:
    role = role_of(header)
    return role.field if role else None


def _entry(typed: str, words: list[str], field: Field | None) -> _Entry:
    spelling, before = " ".join(words), spelling_of(typed)
    return _Entry(spelling, "" if _keeps_marks(spelling, before) else before, field)


def _keeps_marks(spelling: str, typed: str) -> bool:
    return typed.isascii() or typed == spelling or all(map(includes, spelling.split(), typed.split()))
