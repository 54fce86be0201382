"""A second look at a restorer's best readings, by a language model that cannot score a lattice."""

import math
import re
from typing import TYPE_CHECKING

from chuviet import _native
from chuviet.tasks.restorer._model import Engine, Syllables, Versions
from chuviet.text import _decode

if TYPE_CHECKING:
    from chuviet.lm import LanguageModel

# Neither value is tuned, as the model is the user's own.
READINGS = 16
# The model's say, against 1 for the restorer, which has usually seen far more text.
WEIGHT = 0.5
_LETTER = re.compile("(?s).[\u0300-\u036f]*")


class Rescorer:
    """An Engine that reorders the readings of each line."""

    def __init__(self, engine: Engine, model: "LanguageModel") -> None:
        self._engine, self._model = engine, model

    def restore(self, text: bytes, search: _native.SearchOptions) -> bytes:
        return b"\n".join(self._rescored(line, search, 1)[1][0][0] for line in text.split(b"\n"))

    def analyse(self, text: bytes, search: _native.SearchOptions, count: int) -> tuple[Syllables, Versions]:
        syllables, versions = self._rescored(text, search, count)
        # Every version has the same letters, though not the same number of combining marks.
        numbers = {letter.start(): number for number, letter in enumerate(_LETTER.finditer(_decode(text)))}
        letters = [_LETTER.findall(_decode(version)) for version, _ in versions]
        rescored = []
        for start, end, first, confidence in syllables:
            forms = ["".join(version[numbers[start] : numbers.get(end)]) for version in letters]
            share = sum(prob for form, (_, prob) in zip(forms, versions, strict=True) if form == forms[0])
            # A few readings may all agree on a syllable that the whole lattice doubts.
            rescored.append((start, end, forms[0], min(share, confidence if forms[0] == first else 1.0)))
        return rescored, versions[:count]

    def _rescored(self, text: bytes, search: _native.SearchOptions, count: int) -> tuple[Syllables, Versions]:
        syllables, versions = self._engine.analyse(text, search, max(count, READINGS))
        if len(versions) == 1:
            return syllables, versions
        # Tuples, as a list of strings could be taken for the names of files.
        lines = [(version.decode(errors="replace"),) for version, _ in versions]
        scores = [
            math.log10(max(prob, 1e-300)) + WEIGHT * max(score, -1e9)
            for (_, prob), score in zip(versions, self._model.score_all(lines, threads=1), strict=True)
        ]
        shares = [10 ** (score - max(scores)) for score in scores]
        total = sum(shares)
        rescored = [(version, share / total) for (version, _), share in zip(versions, shares, strict=True)]
        return syllables, sorted(rescored, key=lambda version: -version[1])
