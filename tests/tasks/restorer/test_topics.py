"""The topics' scores, against a slow reference."""

import math
import random

import numpy as np
import pytest

from chuviet import Restorer, _native, strip
from chuviet.search._lattice import search_options
from chuviet.store._container import Container
from chuviet.tasks._mark_classes import CLASSES, mark_class
from chuviet.tasks.restorer._array_names import TOPICS
from chuviet.tasks.restorer._model import BUNDLED_TOPICS, HYBRID, bundled_model

WEIGHTS = HYBRID._replace(network_prior=0.0)
SENTENCE = (
    "bác sĩ dặn em bé phải tiêm đủ ba mũi vắc xin , còn cái bàn gỗ thì để ở góc phòng khách cho bà ngoại ngồi"
    " uống trà mỗi buổi sáng sớm khi trời chưa nắng"
)
TEXT = SENTENCE.split()
RIVALS = {"tiêm": "tiệm", "bàn": "bán", "gỗ": "gõ", "bà": "ba", "bác": "bạc", "nắng": "nặng", "sáng": "sang"}


class Reference:
    def __init__(self, arrays):
        self.words = bytes(arrays["words"]).decode().split("\n")
        pairs = [divmod(int(code), len(self.words)) for code in np.frombuffer(arrays["pairs"], "<u4")]
        scales = np.frombuffer(arrays["scales"], "<f4")
        vectors = np.frombuffer(arrays["values"], np.int8).reshape(len(scales), -1) * scales[:, None]
        names = [*self.words, *((self.words[left], self.words[right]) for left, right in pairs)]
        self.vectors = dict(zip(names, vectors, strict=True))
        self.mixes = np.frombuffer(arrays["mixes"], "<f4").reshape(-1, vectors.shape[1])

    def parts(self, words, at):
        word = self.vectors.get(words[at], self.vectors["<unk>"])
        return word, self.vectors.get((words[at - 1], words[at]) if at else None, 0 * word)

    def context(self, words, at):
        context = self.mixes[0].copy()
        for other in range(len(words)):
            if 3 <= at - other <= 18:
                context += self.mixes[at - other - 2] * sum(self.parts(words, other))
            elif 3 <= other - at <= 18:
                context += self.mixes[other - at + 14] * sum(self.parts(words, other))
        return context

    def score(self, words, around):
        weights = np.array([WEIGHTS.topic_words, WEIGHTS.topic_pairs])
        return sum(weights @ self.parts(words, at) @ self.context(around, at) for at in range(len(words)))


def log_odds(best, rival, topics):
    """Of the rival, when the network slightly prefers the best and rules out any other reading."""
    scores = np.full((len(best), CLASSES), -30, np.float32)
    for words, score in ((rival, -0.1), (best, 0)):
        scores[np.arange(len(words)), list(map(mark_class, words))] = score
    engine = _native.Restorer(
        bundled_model().ngram.native, b"", b"", WEIGHTS, lambda _: scores, topics=topics
    )
    versions = dict(engine.analyse(strip(" ".join(best)).encode(), search_options("beam", None), 4)[1])
    return (
        math.log10(versions[" ".join(rival).encode()] / versions[" ".join(best).encode()]) / WEIGHTS.sharpness
    )


def test_a_doubtful_word_gains_what_the_reference_says():
    arrays, rng = Container.open(BUNDLED_TOPICS).arrays, random.Random(0)
    reference, topics = Reference(arrays), _native.Topics(*(arrays[name] for name in TOPICS))
    gains = []
    for word in 4 * list(RIVALS):
        at = TEXT.index(word)
        best = TEXT[rng.randint(0, at) : rng.randint(at + 1, len(TEXT))]
        rival = [RIVALS[word] if other == word else other for other in best]
        gains.append(log_odds(best, rival, topics) - log_odds(best, rival, None))
        assert gains[-1] == pytest.approx(
            reference.score(rival, best) - reference.score(best, best), abs=1e-3
        )
    assert min(gains) < -0.5


def test_a_line_does_not_take_its_topic_from_its_neighbours():
    restorer, lines = Restorer(), [strip(" ".join(TEXT[at : at + 7])) for at in range(len(TEXT))]
    together = [syllable.confidence for syllable in restorer.analyze("\n".join(lines)).syllables]
    assert together == [
        syllable.confidence for line in lines for syllable in restorer.analyze(line).syllables
    ]


@pytest.mark.parametrize("name", TOPICS)
def test_arrays_that_do_not_fit_are_refused(name):
    arrays = dict(Container.open(BUNDLED_TOPICS).arrays)
    arrays[name] = arrays[name][:-256]
    with pytest.raises(ValueError, match="topics"):
        _native.Topics(*(arrays[name] for name in TOPICS))
