"""Spelling rules, and how often informal text uses each."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chuviet.text import syllable
from recipes.repair.counts import Counts

TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
HOOK_AND_TILDE = str.maketrans("\u0309\u0303", "\u0303\u0309")
# Each rule starts from one made-up use in this many chances.
PRIOR_CHANCES = 10_000
LEAST_EDITED = 3  # a syllable that edited text has less often is taken to be no word


class Rule(NamedTuple):
    typed: str
    meant: str
    kind: str


def written_lines(name: str) -> Iterator[tuple[str, list[str]]]:
    for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            head, _, rest = line.partition(": ")
            yield head, rest.split()


RULES = [Rule(typed, *head.split()[::-1]) for head, forms in written_lines("rules.txt") for typed in forms]


@cache
def apart(word: str) -> tuple[str, str]:
    """The letters, and the tone."""
    decomposed = unicodedata.normalize("NFD", word)
    return unicodedata.normalize("NFC", TONE.sub("", decomposed)), "".join(TONE.findall(decomposed))


def swapped(word: str) -> str:
    """With hỏi for ngã, or the reverse."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).translate(HOOK_AND_TILDE))


class Misspellings:
    """What each rule makes of each common syllable."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        words = [word for word, seen in counts.edited.items() if seen >= LEAST_EDITED and word.islower()]
        self._good = {apart(word) for word in (*words, *counts.dictionary)}
        self._made: list[tuple[Rule, str, tuple[str, str]]] = []
        self._meanings: dict[tuple[str, str], list[tuple[str, Rule]]] = {}
        for word in filter(syllable, words):
            letters, tone = apart(word)
            for rule in RULES:
                if rule.meant in letters and (typed := self._typed(letters, rule)) != letters:
                    self._made.append((rule, word, (typed, tone)))
                    self._meanings.setdefault((typed, tone), []).append((word, rule))

    @staticmethod
    def _typed(letters: str, rule: Rule) -> str:
        place = "^" * rule.typed.startswith("^") + rule.meant + "$" * rule.typed.endswith("$")
        return re.sub(place, rule.typed.strip("^$"), letters, count=1)

    def meanings(self, form: str) -> list[tuple[str, Rule]]:
        return self._meanings.get(apart(form), [])

    def confusions(self, form: str) -> list[str]:
        """The syllables that one who cannot spell may have meant."""
        regional = [word for word, rule in self.meanings(form) if rule.kind == "marks"]
        return regional if swapped(form) == form else [*regional, swapped(form)]

    def rates(self, listed: set[str]) -> dict[Rule, float]:
        """log10. A use is counted only where it gives no word, no listed form, and nothing like English."""
        seen: Counter[tuple[str, str]] = Counter()
        for form, times in self._counts.informal.items():
            seen[apart(form)] += times
        unclear = self._good | set(map(apart, listed))
        uses: Counter[Rule] = Counter()
        chances: Counter[Rule] = Counter()
        for rule, word, typed in self._made:
            if typed not in unclear and (typed[1] or not typed[0].isascii()):
                times = self._counts.informal[word]
                rivals = sum(self._counts.informal[other] for other, _ in self._meanings[typed])
                uses[rule] += min(seen[typed] * times / max(rivals, 1), times / 20)
                chances[rule] += times
        return {rule: math.log10((uses[rule] + 1) / (chances[rule] + PRIOR_CHANCES)) for rule in RULES}
