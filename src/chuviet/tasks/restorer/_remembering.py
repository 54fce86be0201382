"""An engine that writes the user's own spelling wherever the memory has the same letters."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import count
from math import prod
from typing import NamedTuple

from chuviet import _native
from chuviet.tasks.restorer._fields import Field
from chuviet.tasks.restorer._memory import Memory, Recalled
from chuviet.tasks.restorer._model import Engine, Syllables, Versions
from chuviet.tasks.restorer._spellings import WORD, spelling_of, written_like
from chuviet.text import _decode, _encode, normalize

_READINGS = 32  # of the model's, among which the user's are looked for
_DISPUTED = 0.9  # the most confidence that a spelling has if the memory has another, so that it is reviewed


class _Span(NamedTuple):
    first: int
    """The number of its first word in the text."""
    choices: list[tuple[list[str], float]]
    """Ways to write its words, each with its probability, best first."""


class Remembering:
    def __init__(self, engine: Engine, memory: Memory, field: Field | None) -> None:
        self._engine, self._memory, self._field = engine, memory, field

    def restore(self, text: bytes, search: _native.SearchOptions, /) -> bytes:
        lines = _decode(self._engine.restore(text, search)).split("\n")
        for number, line in enumerate(_decode(text).split("\n")):
            if spans := list(self._spans(line, 0, search)):
                lines[number] = _with_words(lines[number], _best_words(spans))
        return _encode("\n".join(lines))

    def analyse(
        self, text: bytes, search: _native.SearchOptions, count: int, /
    ) -> tuple[Syllables, Versions]:
        syllables, versions = self._engine.analyse(text, search, count)
        typed, spans, first = _decode(text), list[_Span](), 0
        for line in typed.split("\n"):
            spans += self._spans(line, first, search)
            first += len(WORD.findall(line))
        if not spans:
            return syllables, versions
        return _syllables(typed, syllables, spans), _versions(versions, spans, count)

    def _spans(self, line: str, first: int, search: _native.SearchOptions) -> Iterator[_Span]:
        counted = 0
        for recalled in self._memory.recall(line, self._field):
            first += len(WORD.findall(line, counted, recalled.start))
            counted, text = recalled.start, line[recalled.start : recalled.end]
            typed, decomposed = WORD.findall(text), not unicodedata.is_normalized("NFC", text)
            yield _Span(
                first,
                [
                    (
                        [
                            written_like(*pair, decomposed=decomposed)
                            for pair in zip(spelling.split(), typed, strict=False)
                        ],
                        share,
                    )
                    for spelling, share in self._ranked(text, recalled, search)
                ],
            )

    def _ranked(
        self, text: str, recalled: Recalled, search: _native.SearchOptions
    ) -> list[tuple[str, float]]:
        """Each row has one vote, and the model has one to share out."""
        spellings = {normalize(spelling): spelling for spelling in recalled.spellings}  # hoà is hòa
        if len(spellings) == 1:
            return [(spelling, 1.0) for spelling in spellings.values()]
        votes = dict.fromkeys(spellings, 0.0)
        for version, probability in self._engine.analyse(_encode(text), search, _READINGS)[1]:
            if (spelling := normalize(spelling_of(_decode(version)))) in votes:
                votes[spelling] += probability
        total = sum(votes.values()) or 1
        votes = {spelling: vote / total for spelling, vote in votes.items()}
        for spelling, rows in recalled.spellings.items():
            votes[normalize(spelling)] += rows
        total = sum(votes.values())
        ranked = sorted(votes, key=lambda spelling: -votes[spelling])
        return [(spellings[spelling], min(votes[spelling] / total, _DISPUTED)) for spelling in ranked]


def _best_words(spans: Iterable[_Span]) -> dict[int, str]:
    return {number: word for span in spans for number, word in enumerate(span.choices[0][0], span.first)}


def _with_words(text: str, words: dict[int, str]) -> str:
    numbers = count()
    return WORD.sub(lambda word: words.get(next(numbers), word[0]), text)


def _syllables(typed: str, syllables: Syllables, spans: list[_Span]) -> Syllables:
    places = [word.span() for word in WORD.finditer(typed)]
    starts, ends = [syllable[0] for syllable in syllables], [syllable[1] for syllable in syllables]
    kept: dict[int, tuple[int, int, str, float]] = dict(enumerate(syllables))
    added: Syllables = []
    for first, choices in spans:
        for offset, word in enumerate(choices[0][0]):
            start, end = places[first + offset]
            agreeing = [share for words, share in choices if words[offset] == word]
            confidence = 1.0 if len(agreeing) == len(choices) else min(sum(agreeing), _DISPUTED)
            replaced = [
                kept.pop(at, None) for at in range(bisect_right(ends, start), bisect_left(starts, end))
            ]
            # What is no syllable to the model, such as part of a code, counts only if the user spells it.
            if replaced or word != typed[start:end] or confidence < 1:
                added.append((start, end, word, confidence))
    return sorted([*kept.values(), *added])


def _versions(versions: Versions, spans: list[_Span], wanted: int) -> Versions:
    """The model's readings of the rest, and then the best one with each of the user's other spellings."""
    best, share = _best_words(spans), prod(span.choices[0][1] for span in spans)
    found: dict[str, float] = {}
    for version, probability in versions:
        text = _with_words(_decode(version), best)
        found[text] = found.get(text, 0) + probability * share
    text = next(iter(found))
    if sum(len(span.choices[0][0]) for span in spans) == len(WORD.findall(text)):
        found[text] = share  # every reading of the model's is this one
    rivals = [
        (part / span.choices[0][1], span.first, words) for span in spans for words, part in span.choices[1:]
    ]
    for odds, first, words in sorted(rivals, reverse=True)[: wanted - 1]:
        found[_with_words(text, dict(enumerate(words, first)))] = found[text] * odds
    ranked = sorted(found, key=lambda other: (other != text, -found[other]))[:wanted]
    return [(_encode(other), min(found[other], found[text], 1.0)) for other in ranked]
