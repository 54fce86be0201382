import math
import random

import numpy as np
import pytest

from chuviet import _native
from chuviet.store._container import Container
from recipes import restorer_topics
from tests.recipes.cooking import cook
from tests.tasks.restorer.test_topics import Reference

SUBJECTS = {"thuốc": "tiêm", "vàng": "tiệm"}
LEADS = {"cái": "bàn", "người": "bạn"}
FILLERS = ("thì", "là", "và", "cũng")


def sentence(subject, fillers, word, lead):
    return [subject, *fillers, word, "ở", lead, LEADS[lead]]


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    """A subject decides a word far from it. It also goes with a lead, which decides the next word."""
    folder, rng, lines = tmp_path_factory.mktemp("topics"), random.Random(0), set()
    while len(lines) < 4000:
        subject, lead = rng.choice(list(zip(SUBJECTS, LEADS, strict=True)))
        lines.add(" ".join(sentence(subject, rng.choices(FILLERS, k=7), SUBJECTS[subject], lead)))
    for split in ("train", "dev"):
        (folder / "corpus" / split).mkdir(parents=True)
        (folder / "corpus" / split / "diary.txt").write_text("\n".join(sorted(lines)), "utf-8")
    cook(restorer_topics, folder, folder / "work", "-o", folder / "topics.lm")
    return Reference(Container.open(folder / "topics.lm").arrays)


def score(learned, words, at):
    return sum(learned.parts(words, at)) @ learned.context(words, at)


@pytest.mark.parametrize(("subject", "lead"), list(zip(SUBJECTS, LEADS, strict=True)))
def test_a_score_is_the_log_of_what_the_distant_words_add(learned, subject, lead):
    lines = {word: sentence(subject, [*FILLERS, *FILLERS[:3]], word, lead) for word in SUBJECTS.values()}
    right = lines.pop(SUBJECTS[subject])
    # It is certain here, and follows a filler once in 14 times, or a pair of fillers once in 12.
    assert score(learned, right, 8) == pytest.approx(math.log(13), abs=0.4)
    assert all(score(learned, wrong, 8) < -1 for wrong in lines.values())
    # The last word is certain already from the one before it.
    assert score(learned, right, len(right) - 1) == pytest.approx(0, abs=0.2)


@pytest.mark.parametrize(
    ("text", "complaint"), [([], "open a sentence"), ([3], "open a"), ([1, 4], "no such word")]
)
def test_a_text_that_does_not_fit_is_refused(text, complaint):
    mixes = np.zeros(_native.TOPIC_MIXES_SHAPE, np.float32)
    with pytest.raises(ValueError, match=complaint):
        _native.TopicTrainer(b"", mixes[:4].copy(), mixes).learn(np.array(text, np.uint16), 0.1, 0.1)
