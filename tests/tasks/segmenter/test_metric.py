import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, strategies as st

from chuviet import InputError, evaluate_segmentation, segment


def test_worked_example():
    score = evaluate_segmentation(["a_b c d_e", "", "f"], ["a_b c_d e", "", "f"])
    assert score == (2, 4, 4, 2, 0)
    score = evaluate_segmentation(["a+b c"], ["a b c"], joiner="+")
    assert (score.precision, score.recall, score.f1) == pytest.approx((100 / 3, 50, 40))


@given(st.lists(st.tuples(st.sampled_from(" _"), st.sampled_from(" _")), max_size=12))
def test_a_word_is_right_when_its_gaps_and_those_around_it_are(gaps):
    gold, found = (" " + "".join(gap[side] for gap in gaps) + " " for side in (0, 1))
    ends = [at for at, gap in enumerate(gold) if gap == " "]
    right = sum(gold[a : b + 1] == found[a : b + 1] for a, b in pairwise(ends))
    score = evaluate_segmentation(["ba".join(gold)], ["ba".join(found)])
    assert score[:3] == (right, gold.count(" ") - 1, found.count(" ") - 1)


def test_unicode_form_is_no_change_but_spelling_is():
    assert evaluate_segmentation(["quy_định"], [unicodedata.normalize("NFD", "quy_định")]) == (1, 1, 1, 1, 0)
    assert evaluate_segmentation(["quy_định"], ["qui_định"]).altered_sentences == 1


def test_a_segmentation_is_scored_by_its_words():
    assert evaluate_segmentation(["học_sinh , ngư_dân ."], segment(["học sinh, ngư dân."])).f1 == 100


@pytest.mark.parametrize(
    ("gold", "found", "joiner", "message"),
    [
        (["a", "b"], ["a"], "_", "2 gold sentences and 1"),
        ([""], [""], "_", "no gold"),
        (["a"], ["a"], " ", "joiner"),
        (["học+sinh đi học"] * 50 + ["a_b"], ["học_sinh đi học"] * 50 + ["a_b"], "_", r"'\+'.*--joiner"),
        (["học sinh đi học"] * 50, ["học_sinh đi học"] * 50, "_", "no word of several syllables"),
        (["học_sinh đi học"], ["học+sinh đi học"], "_", r"output joins its words with '\+'"),
        (["a_b", "a b c", "a b c d"], ["a b c", "a b c d", "a_b"], "_", "same order"),
    ],
)
def test_bad_input(gold, found, joiner, message):
    with pytest.raises(InputError, match=message):
        evaluate_segmentation(gold, found, joiner=joiner)
