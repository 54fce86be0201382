"""How well marks were restored. Letter case and tone placement (hòa, hoà) do not count."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import tee, zip_longest

from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.tasks.restorer._restorer import Restorer
from chuviet.text import strip

_WORD = re.compile(r"\w+")
_NOT_A_LETTER = re.compile(r"[\d_]")
_TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
_FEW_SYLLABLES = 5  # of leeway, as shares of a short text say little


@dataclass
class RestorationScore:
    """A syllable is a run of letters, and a sentence is a line. Accuracies are per cent."""

    syllables: int = 0
    right_syllables: int = 0
    sentences: int = 0
    right_sentences: int = 0
    altered_sentences: int = 0
    """Lines that differ in more than marks."""
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each right syllable came out as each wrong one."""

    @property
    def syllable_accuracy(self) -> float:
        return 100 * self.right_syllables / self.syllables

    @property
    def sentence_accuracy(self) -> float:
        return 100 * self.right_sentences / self.sentences

    def _add(self, gold: str, output: str) -> None:
        expected, found = _syllables(gold), _syllables(output)
        pairs = zip(expected, found + [""] * len(expected), strict=False)
        wrong = [(want, got) for want, got in pairs if want != got and _tone_apart(want) != _tone_apart(got)]
        self.confusions.update(wrong)
        self.syllables += len(expected)
        self.right_syllables += len(expected) - len(wrong)
        self.sentences += 1
        self.right_sentences += not wrong
        self.altered_sentences += _bare(gold) != _bare(output)


def evaluate_restoration(
    gold: Iterable[str], output: Iterable[str] | Restorer | None = None, *, threads: int | None = None
) -> RestorationScore:
    """Score restored lines against accented ones.

    Given a Restorer instead, or nothing for the bundled one, this strips `gold` and restores it.
    """
    if isinstance(gold, str) or isinstance(output, str):
        raise TypeError("expected an iterable of lines, not one string")
    if output is None or isinstance(output, Restorer):
        gold, to_strip = tee(gold)
        output = (output or Restorer()).restore(map(strip, to_strip), threads=threads)
    score = RestorationScore()
    for want, got in zip_longest(gold, output):
        if want is None or got is None:
            if not (want or got or "").strip():
                continue  # blank lines at the end of one file
            shorter = "gold text" if want is None else "output"
            raise InputError(f"the {shorter} ends after line {score.sentences}, but the other goes on")
        score._add(want, got)
    if not score.syllables:
        raise InputError("the gold text has no syllables to score")
    return score


def check_scorable(gold: Sequence[str], output: Sequence[str], score: RestorationScore) -> None:
    """Refuse files whose score would say nothing about a restorer."""
    wanted, found = (
        sum(word != strip(word) for line in side for word in _syllables(line)) for side in (gold, output)
    )
    if not wanted or 2 * wanted < found - _FEW_SYLLABLES:
        amount = (
            f"marks on only {wanted:,} of its {score.syllables:,} syllables" if wanted else "no diacritics"
        )
        raise InputError(f"the gold text has {amount}; give the accented text first")
    others = sum(times for (want, got), times in score.confusions.items() if strip(want) != strip(got))
    if 2 * others > score.syllables + _FEW_SYLLABLES:
        raise InputError("most syllables differ in more than marks; give the same lines in the same order")


def _syllables(line: str) -> list[str]:
    words = _WORD.findall(normal_form("NFC", line).lower())
    return [word for word in words if not _NOT_A_LETTER.search(word)]


@lru_cache(maxsize=1 << 16)
def _tone_apart(word: str) -> tuple[str, list[str]]:
    letters = normal_form("NFD", word)
    return _TONE.sub("", letters), _TONE.findall(letters)


def _bare(line: str) -> str:
    return strip(normal_form("NFC", line))
