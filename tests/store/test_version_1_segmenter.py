"""A segmenter that format version 1 wrote must keep its meaning. Never write it again."""

from pathlib import Path

from chuviet import Segmenter


def test_segmenter():
    # It learned words that no real text has, so only the right hashes and features can find them.
    expected = ["bạn tôi_đi học sinh_viên_mới", "BÀ_NĂM LÀM RỒI_VỀ.", "toi_di hoc"]
    segmenter = Segmenter(Path(__file__).with_name("version_1") / "segmenter.lm")
    assert segmenter.join([line.replace("_", " ") for line in expected]) == expected
