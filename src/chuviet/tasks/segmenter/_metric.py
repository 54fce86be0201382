"""Word precision, recall and F1 by exact span."""

from collections.abc import Iterable
from itertools import accumulate, pairwise
from typing import NamedTuple, cast

from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.formats.entities._segmented import check_joined, check_visible, other_joiner
from chuviet.tasks.segmenter._segmenter import Segmentation

_MANY_WORDS = 100  # a sentence or two may well have no word of several syllables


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
    lines = [line.join(joiner, separate=True) if isinstance(line, Segmentation) else line for line in given]
    correct = gold_words = found_words = sentences = altered = shifted = 0
    for gold_line, line in zip(expected, lines, strict=True):
        wanted, got = _words(gold_line, joiner), _words(line, joiner)
        wanted_spans, spans = _spans(wanted), _spans(got)
        correct += len(wanted_spans & spans)
        gold_words += len(wanted_spans)
        found_words += len(spans)
        sentences += bool(wanted)
        altered += "".join(wanted) != "".join(got)
        shifted += sum(map(len, wanted)) != sum(map(len, got))
    if not gold_words:
        raise InputError("there are no gold words")
    if gold_words >= _MANY_WORDS:
        check_joined(expected, joiner, "the gold text")
    sign = other_joiner(cast(list[str], lines), joiner) if shifted else None
    if sign and not any(sign in line for line in expected):
        raise InputError(f"the output joins its words with {sign!r}; replace that with {joiner!r}")
    if 2 * shifted > sentences + 1:
        raise InputError(
            f"{shifted:,} of {sentences:,} sentences differ in length, so their words cannot be matched; "
            "give the same sentences in the same order, with the same joiner"
        )
    return SegmentationScore(correct, gold_words, found_words, sentences, altered)


def _words(line: object, joiner: str) -> list[str]:
    if not isinstance(line, str):
        raise TypeError(f"expected str, not {type(line).__name__}")
    return [word.replace(joiner, "") for word in normal_form("NFC", line).split()]


def _spans(words: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate(map(len, words), initial=0)))
