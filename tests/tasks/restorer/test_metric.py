import unicodedata

import pytest

from chuviet import InputError, Restorer, evaluate_restoration


def test_counts_syllables_sentences_and_confusions():
    gold = ["Hòa bán 2 cái bàn, mã A1", "bàn ghế", "bàn"]
    output = [unicodedata.normalize("NFD", "hoà bán 2 cái bạn, mã A1"), "bàn ghế", "bạn"]
    score = evaluate_restoration(gold, output)
    assert (score.syllables, score.right_syllables, score.right_sentences) == (8, 6, 1)
    assert score.syllable_accuracy == 75
    assert score.confusions == {("bàn", "bạn"): 2}
    assert score.altered_sentences == 1


def test_strips_and_restores_by_itself():
    assert evaluate_restoration(iter(["xin chào", "Việt Nàm"]), Restorer(fast=True)).syllable_accuracy == 75


@pytest.mark.parametrize(
    ("gold", "output"), [(["a", "b"], ["a"]), (["a"], ["a", "b"]), (["1"], ["1"]), ([], [])]
)
def test_unequal_or_empty_texts_are_refused(gold, output):
    with pytest.raises(InputError):
        evaluate_restoration(gold, output)
