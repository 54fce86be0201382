import pytest

from chuviet.tasks import _mark_classes as marks
from chuviet.tasks._mark_classes import COMPATIBLE, bare_key, letter_case, mark_class


def test_forms_of_one_word_have_different_classes() -> None:
    for forms in ("dan dàn dán dạn dân dẫn dẳn đan đần đắn", "duong dương đường đuống", "tuan tuân tuần"):
        classes = [mark_class(form) for form in forms.split()]
        assert classes[0] == 0
        assert len(set(classes)) == len(classes)
    assert mark_class("được") == marks.CLASSES - 1


def test_case_and_tone_placement_do_not_change_the_class() -> None:
    assert mark_class("hòa") == mark_class("hoà") == mark_class("HÒA")
    assert mark_class("Đường") == mark_class("đường")


def test_bare_key() -> None:
    assert [bare_key(key) for key in ("ĐƯỜNG", "Việt", "<num>", ",")] == ["duong", "viet", "<num>", ","]


@pytest.mark.parametrize(
    ("key", "case"),
    [
        ("đi", marks.LOWER),
        ("Ở", marks.TITLE),
        ("TP", marks.UPPER),
        ("iPad", marks.MIXED),
        ("<num>", marks.CASELESS),
    ],
)
def test_letter_case(key: str, case: int) -> None:
    assert letter_case(key) == case


def test_a_compatible_class_keeps_every_typed_mark() -> None:
    assert COMPATIBLE[0].all()
    assert COMPATIBLE[mark_class("viêt"), mark_class("việt")]
    assert not COMPATIBLE[mark_class("viết"), mark_class("việt")]
    assert not COMPATIBLE[mark_class("đi"), mark_class("dì")]
