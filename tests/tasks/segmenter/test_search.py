"""The segmenter's search against brute force, under random weights that this file can add up by itself."""

import random
import struct
from functools import cache, reduce
from itertools import pairwise, product

import pytest

from chuviet import Segmenter, _native
from chuviet.tasks.segmenter._model import SegmenterModel

SYLLABLES = ["bà", "có", "đá"]
LONGEST_WORD, LONGEST_LISTED = 6, 4

# Saved models fix all of these: see native/segment/features.h and tables.h.
MULTIPLIER, WORD_MASK = 0x9E3779B97F4A7C15, (1 << 64) - 1
JOINED_PAIR, LONE_SYLLABLE, WORD_LOOKS, WHOLE_WORD = 3, 30, 33, 35
RUN_SEED, CASELESS = 1, 5
BUCKET_BITS, KEY_BITS, LARGEST_WEIGHT = 20, 7, 255


def combine(seed, value):
    return ((seed << 29 | seed >> 35) ^ value) * MULTIPLIER & WORD_MASK


@cache
def key(syllable):
    """The trainer is given combine(RUN_SEED, key), which can be undone."""
    (run,) = struct.unpack_from("<Q", _native.run_keys(syllable.encode()))
    return run * pow(MULTIPLIER, -1, 1 << 64) & WORD_MASK ^ RUN_SEED << 29


@cache
def features(word):
    """Of a word and of each space in it: one template of each kind that the search adds up."""

    def run(syllables):
        return reduce(combine, map(key, syllables), RUN_SEED)

    found = [(JOINED_PAIR, run(pair)) for pair in pairwise(word)]
    if len(word) == 1:
        found.append((LONE_SYLLABLE, key(word[0])))
    else:
        found.append((WORD_LOOKS, reduce(lambda looks, _: looks * 16 + CASELESS, word, len(word))))
    if 1 < len(word) <= LONGEST_LISTED:
        found.append((WHOLE_WORD, run(word)))
    return [reduce(combine, parts, 0) for parts in found]


def segmentations(syllables):
    if not syllables:
        yield []
    for size in range(1, min(len(syllables), LONGEST_WORD) + 1):
        for rest in segmentations(syllables[size:]):
            yield [syllables[:size], *rest]


class RandomModel:
    """Every other feature weighs nothing."""

    def __init__(self, rng, path, lowest=-LARGEST_WEIGHT):
        words = (word for size in range(LONGEST_WORD) for word in product(SYLLABLES, repeat=size + 1))
        weighed = sorted({feature for word in words for feature in features(word)})
        self.weights = {feature: rng.randint(lowest, LARGEST_WEIGHT) for feature in weighed}
        table = bytearray(4 << BUCKET_BITS)
        for feature, weight in self.weights.items():
            bucket, rest = divmod(feature >> 64 - BUCKET_BITS - KEY_BITS, 1 << KEY_BITS)
            struct.pack_into("<h", table, 4 * bucket + 2 * rng.randrange(2), weight << KEY_BITS | rest)
        SegmenterModel(bytes(8), b"", bytes(table)).save(path, {})
        self.segmenter = Segmenter(path)

    def score(self, words):
        return sum(self.weights[feature] for word in words for feature in features(word))

    def check(self, clauses):
        """Returns the sizes of the words. Scores are compared, as two segmentations may tie."""
        line = self.segmenter.join(", ".join(map(" ".join, clauses)))
        found = [[tuple(word.split("_")) for word in clause.split()] for clause in line.split(", ")]
        for syllables, words in zip(clauses, found, strict=True):
            assert sum(words, ()) == syllables
            assert self.score(words) == max(map(self.score, segmentations(syllables))), words
        return {len(word) for words in found for word in words}


def clause(rng, longest):
    return tuple(rng.choices(SYLLABLES, k=rng.randint(1, longest)))


def test_no_segmentation_scores_higher(tmp_path):
    rng, sizes = random.Random(0), set()
    for number in range(12):
        model = RandomModel(rng, tmp_path / f"{number}.lm", lowest=rng.choice([-LARGEST_WEIGHT, -60]))
        for _ in range(20):
            sizes |= model.check([clause(rng, 10) for _ in range(rng.randint(1, 2))])
    assert sizes == set(range(1, LONGEST_WORD + 1))


@pytest.mark.parametrize("seed", range(3))
def test_a_line_of_several_windows(tmp_path, seed):
    rng = random.Random(seed)
    RandomModel(rng, tmp_path / "model.lm").check([clause(rng, 7) for _ in range(2000)])
