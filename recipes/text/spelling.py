"""Mend the two slips that would teach a restorer to make them: marks left off, and hỏi against ngã."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import numpy as np

from chuviet.tasks._mark_classes import COMPATIBLE, bare_key, mark_class
from chuviet.text import syllable
from chuviet.training.restorer._corpus import LINE_END, Corpus

WORDS = 9_000  # the commonest; the last stands for all others
DISCOUNT = 0.8
# A rival must be this many times likelier between the word's neighbours, and seen this often beside one.
# Both were set by reading samples of the changes.
ODDS, SIGHTINGS = 3_000, 30
HOOK, TILDE = mark_class("ả"), mark_class("ã")


class Bigrams:
    def __init__(self, texts: list[np.ndarray], size: int) -> None:
        self.counts = np.zeros((size, size), np.float32)
        for words in texts:
            pairs, counts = np.unique(words[:-1] * size + words[1:], return_counts=True)
            self.counts.ravel()[pairs] += counts
        seen = self.counts > 0
        self._totals = self.counts.sum(axis=1) + 1
        self._spare = DISCOUNT * seen.sum(axis=1) + 1
        self._novelty = (seen.sum(axis=0) + 1) / (seen.sum() + size)

    def probability(self, left: np.ndarray, right: np.ndarray) -> np.ndarray:
        kept = (self.counts[left, right] - DISCOUNT).clip(min=0)
        return (kept + self._spare[left] * self._novelty[right]) / self._totals[left]


def rivals_of(words: list[str]) -> dict[int, list[int]]:
    """For each word, the syllables that its writer may have meant."""
    syllables = defaultdict(list)
    for number, word in enumerate(words):
        if syllable(word):
            syllables[bare_key(word)].append((number, mark_class(word)))
    rivals = {}
    for number, word in enumerate(words):
        typed = mark_class(word)
        tone = typed % 6
        swapped = typed - tone + {HOOK: TILDE, TILDE: HOOK}.get(tone, tone)
        # A single letter is usually a short form: a for anh.
        rivals[number] = [
            other
            for other, marks in syllables[bare_key(word)]
            if marks != typed and (COMPATIBLE[typed, marks] or marks == swapped) and len(word) > 1
        ]
    return {number: others for number, others in rivals.items() if others}


def corrections(
    words: np.ndarray, suspects: np.ndarray, rivals: dict[int, list[int]], bigrams: Bigrams
) -> np.ndarray:
    """`words`, with a far likelier rival in the place of any at the positions `suspects`."""
    mended = words.copy()
    suspects = suspects[np.argsort(words[suspects], kind="stable")]
    starts = np.searchsorted(words[suspects], np.arange(len(bigrams.counts) + 1))
    for word, others in rivals.items():
        places = suspects[starts[word] : starts[word + 1]]
        left, right, forms = words[places - 1], words[places + 1], np.array([word, *others])[:, None]
        chances = bigrams.probability(left, forms) * bigrams.probability(forms, right)
        best = forms[chances.argmax(axis=0), 0]
        seen = np.maximum(bigrams.counts[left, best], bigrams.counts[best, right])
        wrong = (chances.max(axis=0) > ODDS * chances[0]) & (seen >= SIGHTINGS)
        mended[places[wrong]] = best[wrong]
    return mended


def mend_spelling(files: dict[str, Path], witnesses: Collection[str], spared: Collection[str]) -> None:
    """Rewrite the files of keys that are not `spared`, by the word pairs of the `witnesses`."""
    corpus = Corpus.read(files)
    folded, key_words = np.unique([key.lower() for key in corpus.keys], return_inverse=True)
    counts = sum(np.bincount(key_words[text], minlength=len(folded)) for text in corpus.domains.values())
    common = np.argsort(-counts, kind="stable")[: WORDS - 1]
    ranks = np.full(len(folded), len(common), np.int32)
    ranks[common] = np.arange(len(common))
    key_words, vocabulary = ranks[key_words], np.array(folded[common].tolist(), object)

    bigrams = Bigrams([key_words[corpus.domains[name]] for name in witnesses], len(common) + 1)
    rivals = rivals_of(list(vocabulary))
    keys = np.array(corpus.keys, object)
    is_lower = np.array([key.islower() and key != LINE_END for key in corpus.keys])  # a capital may be a name
    for name in sorted(files.keys() - spared):
        text = corpus.domains[name]
        words, spelled = key_words[text], keys[text]
        mended = corrections(words, np.flatnonzero(is_lower[text]), rivals, bigrams)
        changed = np.flatnonzero(mended != words)
        spelled[changed] = vocabulary[mended[changed]]
        files[name].write_text(f"{' '.join(spelled)} ".replace(f" {LINE_END} ", "\n"), encoding="utf-8")
        print(f"{name}: mended {len(changed):,} of {len(text):,} words", flush=True)
