"""How much nearer to standard Vietnamese a repair came. Letter case and tone placement do not count."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import tee, zip_longest

from rapidfuzz.distance import Levenshtein

from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.tasks.repairer._repairer import Repairer

_WORD = re.compile(r"\w+")
_NOT_A_LETTER = re.compile(r"[\d_]")
_TONES = "\u0300\u0301\u0303\u0309\u0323"


@dataclass
class RepairScore:
    """An error or an edit is one syllable inserted, deleted or replaced. Rates are per cent."""

    lines: int = 0
    errors_before: int = 0
    errors_after: int = 0
    edits: int = 0
    right_edits: int = 0
    """Those that mended an error."""

    @property
    def error_reduction(self) -> float:
        """0 for leaving the text alone, and negative for making it worse."""
        return 100 * (self.errors_before - self.errors_after) / self.errors_before

    @property
    def precision(self) -> float:
        return 100 * self.right_edits / self.edits if self.edits else 0.0

    @property
    def recall(self) -> float:
        return 100 * self.right_edits / self.errors_before

    def _add(self, typed: str, gold: str, output: str) -> None:
        numbers: dict[str, int] = {}  # RapidFuzz would compare strings by their hashes
        given, wanted, found = (
            [numbers.setdefault(word, len(numbers)) for word in _syllables(line)]
            for line in (typed, gold, output)
        )
        missing_before, extra_before = _errors(given, wanted)
        missing_after, extra_after = _errors(found, wanted)
        edits = Levenshtein.distance(given, found)
        mended = len(missing_before - missing_after) + max(extra_before - extra_after, 0)
        self.lines += 1
        self.errors_before += len(missing_before) + extra_before
        self.errors_after += len(missing_after) + extra_after
        self.edits += edits
        self.right_edits += min(mended, edits)


def evaluate_repair(
    typed: Iterable[str],
    gold: Iterable[str],
    output: Iterable[str] | Repairer | None = None,
    *,
    threads: int | None = None,
) -> RepairScore:
    """Score repaired lines, given what was typed and what was meant.

    Given a Repairer as `output`, or nothing for the bundled one, this repairs `typed` itself.
    """
    if any(isinstance(lines, str) for lines in (typed, gold, output)):
        raise TypeError("expected an iterable of lines, not one string")
    if output is None or isinstance(output, Repairer):
        typed, to_repair = tee(typed)
        output = (output or Repairer()).repair(to_repair, threads=threads)
    score = RepairScore()
    for lines in zip_longest(typed, gold, output):
        if None not in lines:
            score._add(*lines)
        elif any(line and line.strip() for line in lines):  # blank lines may end any of the files
            shorter = ("typed text", "gold text", "output")[lines.index(None)]
            raise InputError(f"the {shorter} ends after line {score.lines}, but another goes on")
    if not score.errors_before:
        raise InputError("the typed text has the same syllables as the gold text, so no errors to reduce")
    return score


def _errors(found: list[int], wanted: list[int]) -> tuple[set[int], int]:
    """The places of the wanted syllables that are wrong or absent, and the number of syllables too many."""
    steps = Levenshtein.editops(found, wanted)
    missing = {step.dest_pos for step in steps if step.tag != "delete"}
    return missing, len(steps) - len(missing)


def _syllables(line: str) -> list[str]:
    words = _WORD.findall(normal_form("NFC", line).lower())
    return [_tone_last(word) for word in words if not _NOT_A_LETTER.search(word)]


@lru_cache(maxsize=1 << 16)
def _tone_last(word: str) -> str:
    return "".join(sorted(normal_form("NFD", word), key=_TONES.__contains__))
