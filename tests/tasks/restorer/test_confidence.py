import random

import pytest

from chuviet import Restorer, strip


def confidences(restorer, text, **options):
    return [syllable.confidence for syllable in restorer.analyze(text, **options).syllables]


def test_small_doubts_are_not_pruned_away(restorer):
    """Asking for alternatives makes the search keep rivals however far behind they are."""
    text = "hom nay troi dep nen chung toi di choi cong vien voi ban be"
    pruned, whole = (confidences(restorer, text, nbest=count) for count in (1, 2))
    assert any(0.99 < confidence < 0.9997 for confidence in whole)
    assert pruned == pytest.approx(whole, abs=2e-4)


@pytest.mark.parametrize("text", ["Nguyễn Văn Thanh", "Trần Thị Hoa", "Em tin anh, nhưng ba em không tin."])
def test_a_finished_sentence_is_sure_of_words_that_would_be_doubtful_in_a_bare_one(restorer, text):
    assert min(confidences(restorer, strip(text))) < 0.95
    assert min(confidences(restorer, text)) > 0.99


def test_a_slip_that_stays_in_a_finished_sentence_is_its_most_doubtful_word(restorer):
    text = "Nhà tôi có hai con cho rất ngoan."
    result = restorer.analyze(text, nbest=2)
    doubtful = min(result.syllables, key=lambda syllable: syllable.confidence)
    assert [reading.text for reading in result.alternatives] == [text, text.replace("cho", "chó")]
    assert doubtful.text == "cho"
    assert 1 - doubtful.confidence == pytest.approx(result.alternatives[1].probability, rel=0.2)


@pytest.mark.parametrize("search", ["greedy", "beam"])
def test_weighing_the_rivals_of_a_partly_marked_line_does_not_change_it(fast, search):
    restorer, rng = Restorer(fast=fast, search=search), random.Random(0)
    sentence = "Chị ấy đang bán cá và mua ba cân cam ngoài chợ, anh Nguyễn Văn Thanh cho tôi hai con dao"
    words = sentence.split()
    for _ in range(200):
        share, start = rng.random() ** 3, rng.randrange(len(words) - 3)
        line = " ".join(strip(word) if rng.random() < share else word for word in words[start:])
        assert restorer.analyze(line).text == restorer.restore(line)
