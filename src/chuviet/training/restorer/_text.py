"""Training text as a restorer sees it, without the lines that would teach it to leave marks off."""

from collections import Counter
from collections.abc import Iterable, Iterator

from chuviet import _native
from chuviet.text import strip, syllable

# A bare spelling is a slip when edited text gives it marks at least this often.
SLIP_SHARE, LEAST_MARKED_SIGHTINGS = 0.99, 100
# With this many marked words, a sentence may hold one slip. No tuning of these three is on record.
MARKED_WORDS_FOR_A_SLIP = 8


def model_sentences(blocks: Iterable[bytes]) -> Iterator[str]:
    """Each sentence as space-separated keys, in its original letter case."""
    for block in blocks:
        yield from _native.model_text(block, True).decode().splitlines()


def find_slips(counts: Counter[str]) -> set[str]:
    """Bare spellings, such as "khong", that are nearly always a word whose marks were left off."""
    with_marks: Counter[str] = Counter()
    for word, count in counts.items():
        if not word.isascii() and syllable(word):
            with_marks[strip(word)] += count
    return {
        bare
        for bare, count in with_marks.items()
        if count >= LEAST_MARKED_SIGHTINGS
        and count >= SLIP_SHARE * (count + counts[bare])
        and not syllable(bare)
    }


def is_fully_accented(sentence: str, slips: set[str]) -> bool:
    words = sentence.lower().split()
    slip_count = sum(map(slips.__contains__, words))
    if not slip_count:
        return True
    # One slip in an accented sentence is usually a foreign word: "The", "duo".
    marked = len(words) - sum(map(str.isascii, words))
    return slip_count == 1 and marked >= MARKED_WORDS_FOR_A_SLIP
