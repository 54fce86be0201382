"""What the restorer learns about single words: which to keep, their letter case, and English ones."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from chuviet.lm import LanguageModel, NgramCounts
from chuviet.text import strip, syllable

ASCII_RUN = re.compile(r"(?<!\S)[A-Za-z]+(?: [A-Za-z]+){3,}(?!\S)")
# As in native/restore/sentence.cpp: after these, a capital may only start a sentence.
OPENING = re.compile(r"[^\w,]+|<s>|<symbol>")
# A word's letter case starts from made-up sightings: one with these shares of lower case, a capital and
# capitals, or this many with a base restorer's shares. No tuning of this file's values is on record.
USUAL_CASE_SHARES, KNOWN_SIGHTINGS = (0.6, 0.35, 0.05), 20
# What is taken from each English word's count, and the least count that is listed.
ENGLISH_DISCOUNT, LEAST_ENGLISH_COUNT = 0.9, 3
# log10 of the share of English that is missing from the table, and of the most that one such word has.
UNSEEN_ENGLISH, LIKELIEST_UNSEEN = -1.0, -4.0
# A marked form with a smaller share of its bare spelling is a typing slip, and would only slow the search.
SYLLABLE_SHARE, IRREGULAR_SHARE = 5e-5, 0.005


def choose_vocabulary(cased: NgramCounts, size: int) -> list[str]:
    """Every syllable seen twice, and then the commonest other words, but no typing slips."""
    counts: Counter[str] = Counter()
    for word, count in zip(cased.vocabulary, cased._trie.levels[0]["count"].tolist(), strict=False):
        counts[word.lower()] += count

    spellings: Counter[str] = Counter()
    for word, count in counts.items():
        spellings[strip(word)] += count

    def worth(word: str) -> float:
        count, is_syllable = counts[word], syllable(word) is not None
        if word.isascii():
            return math.inf if is_syllable and count > 1 else count
        if count < spellings[strip(word)] * (SYLLABLE_SHARE if is_syllable else IRREGULAR_SHARE):
            return 0
        # A marked word can be restored only if it is known; another merely serves as context.
        return math.inf if is_syllable and count > 1 else 3 * count

    return sorted(filter(worth, counts), key=lambda word: (-worth(word), word))[:size]


def case_shares(
    cased: NgramCounts, words: Sequence[str], known: tuple[Sequence[str], memoryview] | None = None
) -> bytes:
    """For each of `words`: how often it is Capitalised, and in CAPITALS, where that means something.

    `known` is another model's words and shares, which then count as some sightings.
    """
    ids = {word: index for index, word in enumerate(words)}
    folded = np.array([ids.get(word.lower(), 0) for word in cased.vocabulary])
    shouted = np.array([word.isupper() for word in cased.vocabulary])
    kinds = np.array(
        [2 if word.isupper() and word[1:] else int(word[0].isupper()) for word in cased.vocabulary]
    )
    opening = np.array([bool(OPENING.fullmatch(word)) for word in cased.vocabulary])
    table = np.zeros((len(words), 3))
    for pairs, counts in cased._trie.rows(1):
        before, word = pairs.T
        telling = ~opening[before] & ~(shouted[before] & shouted[word])
        np.add.at(table, (folded[word], kinds[word]), counts * telling)
    prior = np.tile(USUAL_CASE_SHARES, (len(words), 1))
    if known:
        shares = np.frombuffer(known[1], "<f4").reshape(-1, 2)
        prior[[ids[word] for word in known[0]]] = KNOWN_SIGHTINGS * np.c_[1 - shares.sum(axis=1), shares]
    table += prior
    return bytes((table / table.sum(axis=1, keepdims=True))[:, 1:].astype("<f4", order="C"))


def english_runs(files: Iterable[Path], words: Sequence[str]) -> Iterator[list[str]]:
    """The English phrases that Vietnamese text quotes: runs of mostly impossible syllables."""
    possible = {strip(word) for word in words if syllable(word)}
    for file in files:
        for text in dict.fromkeys(ASCII_RUN.findall(file.read_text(encoding="utf-8"))):
            run = text.split()
            # Its edges may be Vietnamese words that need no marks.
            while run and run[-1].islower() and syllable(run[-1]):
                run.pop()
            while run and run[0].islower() and syllable(run[0]):
                run.pop(0)
            foreign = [word for word in run if word.lower() not in possible]
            # A list of names has no lower-case words, and would drown the grammar.
            if len(run) >= 4 and 2 * len(foreign) >= len(run) and any(map(str.islower, foreign)):
                yield [word.lower() for word in run]


def english_table(runs: Iterable[list[str]], words: Sequence[str]) -> bytes:
    """Lines of a word and its log10 frequency in thousandths: the words of `runs`, and bare syllables."""
    counts = Counter(word for run in runs for word in run)
    if not counts:
        return b""
    logs = {
        word: math.log10((count - ENGLISH_DISCOUNT) / counts.total())
        for word, count in counts.items()
        if count >= LEAST_ENGLISH_COUNT
    }
    # Few words were seen, so letters tell the rest: "sat" could be English, and "nguoi" could not.
    letters = LanguageModel.train(
        [(word,) for word in counts], 3, units="characters", smoothing="witten-bell"
    )
    for bare in sorted({strip(word) for word in words if syllable(word)}):
        guess = min(UNSEEN_ENGLISH + letters.score(bare), LIKELIEST_UNSEEN)
        logs[bare] = max(logs.get(bare, guess), guess)
    return "".join(f"{word} {round(1000 * log)}\n" for word, log in logs.items()).encode()
