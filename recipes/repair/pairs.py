"""Words of two syllables that are often misspelled: "sử lý" for "xử lý".

The n-grams have read such a misspelling so often that they hold little against it. So it is listed: a pair
that is one confusion away from a much commoner headword. It is surest if its syllables keep company far more
often than chance allows.
"""

import math
from collections.abc import Iterator

from chuviet.lm import LanguageModel
from chuviet.text import syllable
from recipes.repair.counts import Counts
from recipes.repair.rules import Misspellings

# In log10, and set by reading what they let through: how much commoner than chance the misspelling must be,
# and how much commoner than it the headword must be.
LEAST_ATTRACTION, LEAST_LEAD = 0.9, 0.7
# Each context of the pair is a chance for the headword to fit worse.
SURE_SCORE = -0.7
COMMON, LEAST_HEADWORD_LEAD = 2e-5, 1.5
# Any other confusion in a common headword is a little likelier than one that makes a mere pair of words.
LEAST_PLAIN_LEAD, COMMON_HEADWORD, PLAIN_SCORE = 1.2, -5.5, -1.8


def misspelled_pairs(
    counts: Counts, misspellings: Misspellings, model: LanguageModel
) -> Iterator[tuple[str, str, str, str, float]]:
    """Both syllables as typed, both as meant, and the score of that."""
    confused = {word: set[str]() for word in model.vocabulary if syllable(word) and counts.modelled[word]}
    for typed in confused:
        for meant in misspellings.confusions(typed):
            confused.get(meant, set()).add(typed)

    headwords = [words for words in map(str.split, sorted(counts.headwords)) if len(words) == 2]
    rivals = [
        (typed, (first, second))
        for first, second in headwords
        if first in confused and second in confused
        for typed in sorted(
            [(one, second) for one in confused[first]] + [(first, one) for one in confused[second]]
        )
    ]
    lines = sorted({" ".join(pair) for rival in rivals for pair in rival} | set(confused))
    scores = dict(zip(lines, model.score_all(lines, bos=False, eos=False), strict=True))
    size, informal_size = counts.modelled.total(), counts.informal.total()

    def frequency(first: str, second: str) -> float:
        return math.log10(counts.modelled[first] / size) + scores[f"{first} {second}"] - scores[first]

    for typed, meant in rivals:
        attraction = scores[" ".join(typed)] - scores[typed[0]] - scores[typed[1]]
        # Kneser-Ney underrates a pair that is always in one phrase, such as "xin chân trọng".
        if (seen := counts.pairs[typed]) > 2:
            by_chance = counts.informal[typed[0]] * counts.informal[typed[1]] / informal_size
            attraction = max(attraction, math.log10((seen - 1) / by_chance))
        lead = frequency(*meant) - frequency(*typed)
        if " ".join(typed) in counts.headwords:  # Wiktionary lists well-known misspellings too
            if lead > LEAST_HEADWORD_LEAD and seen:
                yield *typed, *meant, SURE_SCORE
        elif attraction > LEAST_ATTRACTION and lead > LEAST_LEAD:
            # Two common words meet by right now and then, as in "bán mì".
            common = min(counts.modelled[word] for word in typed) > COMMON * size
            yield *typed, *meant, min(SURE_SCORE * (1 + common * (lead < 2)), attraction - lead)
        elif lead > LEAST_PLAIN_LEAD and frequency(*meant) > COMMON_HEADWORD:
            yield *typed, *meant, PLAIN_SCORE
