import string
from typing import NamedTuple

import pytest
from hypothesis import given, strategies as st

from benchmarks.keystrokes import STYLES
from chuviet import _native
from chuviet.text import strip
from tests.text.samples import SYLLABLES


class Keyed(NamedTuple):
    text: str
    liberties: int
    corrections: int


def press_keys(keys, method):
    keyed = _native.press_keys(keys.encode(), method)
    return keyed and Keyed(*keyed)


@pytest.mark.parametrize("style", STYLES.values(), ids=list(STYLES))
@pytest.mark.parametrize("case", [str.lower, str.capitalize, str.upper])
def test_every_kind_of_syllable_survives_every_style(style, case):
    for word in map(case, SYLLABLES):
        keyed = press_keys(style.type_word(word), style.method)
        assert (keyed.text if keyed else strip(word)) == word


@pytest.mark.parametrize(
    ("method", "keys", "expected"),
    [
        ("telex", "duowngd", "đương"),
        ("telex", "nguoiwf", "người"),
        ("telex", "vietej", "việt"),
        ("telex", "viejet", "việt"),
        ("telex", "nhwngx", "những"),
        ("telex", "W", "Ư"),
        ("telex", "thuowr", "thuở"),
        ("telex", "nuwocs", "nước"),
        ("telex", "toansz", "toan"),
        ("telex", "toansf", "toàn"),
        ("telex", "xooong", "xoong"),
        ("telex", "Ddaf", "Đà"),
        ("telex", "DDaf", "Đà"),
        ("telex", "ng][if", "người"),
        ("telex", "HDDND", "HĐND"),
        ("telex", "GDDDT", "GDĐT"),
        ("telex", "VPDDKDDDD", "VPĐKĐĐ"),
        ("telex", "DDKKD", "ĐKKD"),
        ("vni", "SD9T", "SĐT"),
        ("vni", "toan10", "toan"),
        ("vni", "nguoi72", "người"),
        ("vni", "Di9", "Đi"),
    ],
)
def test_free_typing(method, keys, expected):
    assert press_keys(keys, method).text == expected


@pytest.mark.parametrize(
    "word", ["", "nam", "class", "off", "size", "ngoeo", "việt", "it's", "B52", "mp3", "a11"]
)
def test_words_without_working_keys(word):
    assert press_keys(word, "telex") is None
    assert press_keys(word, "vni") is None


def test_unusual_typing_is_counted():
    assert press_keys("vieetj", "telex")[1:] == (0, 0)
    assert press_keys("viejte", "telex")[1:] == (2, 0)
    assert press_keys("vieetsj", "telex")[1:] == (0, 1)


@given(st.text("aeouwdsfzjqgn01679AW", max_size=9) | st.text(max_size=5), st.sampled_from(["telex", "vni"]))
def test_any_keys_give_letters_or_nothing(word, method):
    if keyed := press_keys(word, method):
        assert set(strip(keyed.text).lower()) <= set(word.lower() + "u") & set(string.ascii_lowercase)
        assert 0 < len(keyed.text) <= len(word)
