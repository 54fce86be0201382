"""Word precision, recall and F1 by exact span."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple

from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.formats._segmented import check_visible
from chuviet.tasks._segmentation import Segmentation


class SegmentationScore(NamedTuple):
    """Precision, recall and F1 are per cent."""

    correct_words: int
    gold_words: int
    found_words: int
    sentences: int
    altered_sentences: int
    """Those whose characters differ from the gold ones, beyond spaces and joiners."""

    @property
    def precision(self) -> float:
        return 100 * self.correct_words / max(self.found_words, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct_words / max(self.gold_words, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct_words / max(self.gold_words + self.found_words, 1)


def evaluate_segmentation(
    gold: Iterable[str], found: Iterable[object], *, joiner: str = "_"
) -> SegmentationScore:
    """Compare lines of words with `joiner` between their syllables. `found` may hold Segmentations.

    A word's place is counted in characters other than spaces and joiners, so any tool can be scored.
    """
    if isinstance(gold, str) or isinstance(found, str):
        raise TypeError("expected lines, not one str")
    check_visible(joiner)
    expected, given = list(gold), list(found)
    if len(expected) != len(given):
        raise InputError(f"there are {len(expected):,} gold sentences and {len(given):,} segmented ones")
    correct = gold_words = found_words = sentences = altered = 0
    for gold_line, line in zip(expected, given, strict=True):
        line = line.join(joiner, separate=True) if isinstance(line, Segmentation) else line
        wanted, got = _words(gold_line, joiner), _words(line, joiner)
        wanted_spans, spans = _spans(wanted), _spans(got)
        correct += len(wanted_spans & spans)
        gold_words += len(wanted_spans)
        found_words += len(spans)
        sentences += bool(wanted)
        altered += "".join(wanted) != "".join(got)
    if not gold_words:
        raise InputError("there are no gold words")
    return SegmentationScore(correct, gold_words, found_words, sentences, altered)


def _words(line: object, joiner: str) -> list[str]:
    if not isinstance(line, str):
        raise TypeError(f"expected str, not {type(line).__name__}")
    return [word.replace(joiner, "") for word in normal_form("NFC", line).split()]


def _spans(words: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate(map(len, words), initial=0)))
