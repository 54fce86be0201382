import pytest

from benchmarks.keystrokes import Style
from chuviet import InputError, Suggester, _native, suggest
from tests.lm.samples import train

WORDS = "người được học yêu quyển khuỷu thuở giường hoặc đường rượu mưa việt cứu nghĩa tuần hoàn ăn gì"
STYLES = [
    Style(method, **{habit: True} if habit else {})
    for method in ("telex", "vni")
    for habit in ("", "early_tone", "late_shapes", "short_horns")
]


def offered(text, k=5, keys="auto", ask=suggest):
    return [found.text for found in ask(text, k, complete=True, keys=keys)]


@pytest.mark.parametrize(
    ("text", "keys", "expected"),
    [
        ("tôi đi hoj", "telex", "học"),
        ("tôi yeeu", "telex", "yêu"),
        ("cảm own", "telex", "ơn"),
        ("tôi đi ho5", "vni", "học"),
        ("cảm o7", "auto", "ơn"),
        ("Thủ đô Hà Noo", "auto", "Nội"),
        ("TÔI ĐI HOJ", "auto", "HỌC"),
        ("tooi yeeu vieetj ", "telex", "nam"),
        ("chúng tôi tin t][", "telex", "tưởng"),
        ("tôi đi hôj", "telex", "hội"),
        ("tôi đi hô5", "vni", "hội"),
        ("con đ][", "telex", "đường"),
        ("tôi đi hoj", None, "học"),
        ("tôi yeeu", None, "yêu"),
        ("cảm o7", None, "ơn"),
    ],
)
def test_the_first_suggestion(text, keys, expected):
    assert offered(text, keys=keys)[0] == expected


@pytest.mark.parametrize("style", [*STYLES, Style("telex", brackets=True)], ids=str)
def test_a_word_stays_on_offer_at_every_keystroke(style):
    ask = Suggester(train([WORDS])).suggest
    for word in WORDS.split():
        keys = style.type_word(word)
        for end in range(1, len(keys) + 1):
            assert word in offered(keys[:end], 100, style.method, ask), keys[:end]


@pytest.mark.parametrize("method", ["telex", "vni"])
def test_a_key_may_follow_letters_that_have_their_marks(method):
    ask = Suggester(train([WORDS])).suggest
    for word in WORDS.split():
        keys = Style(method).type_word(word)
        for cut in range(1, len(keys)):
            shown = _native.press_keys(keys[:cut].encode(), method)
            if shown and not shown[0].endswith("uơ"):  # as thuở ends; an input method would show ưo
                assert word in offered(shown[0] + keys[cut:], 100, method, ask), (shown, keys)


@pytest.mark.parametrize(
    ("keys", "word"),
    [
        ("tess", "test"),
        ("tesst", "test"),
        ("tés", "test"),
        ("offfi", "office"),
        ("serrver", "server"),
        ("wwe", "web"),
        ("gooog", "google"),
        ("adddr", "address"),
    ],
)
def test_a_key_that_is_pressed_again_types_itself(keys, word):
    assert offered(keys, ask=Suggester(train(["test office server web google address"])).suggest) == [word]


def test_unasked_keys_give_way_to_a_likely_or_a_learned_word():
    assert offered("trang we", keys=None)[0] == "web"
    assert all(word.startswith("tes") for word in offered("làm bài tes", keys=None))
    suggester = Suggester(fast=True)
    suggester.learn("tôi đi hojo\n" * 3)
    assert offered("tôi đi hoj", 1, None, suggester.suggest) == ["hojo"]


def test_a_key_narrows_the_choice_to_its_mark():
    assert all(word.startswith("đ") for word in offered("tôi dd", 20))
    assert not any(word.startswith("đ") for word in offered("tôi dd", 20, "vni"))


def test_letters_may_still_be_letters():
    assert "facebook" in offered("đăng lên faceb")
    assert "test" in offered("bài tes")


@pytest.mark.parametrize("text", ["xem [link]", "xem [hai link]", "mảng a[i]"])
def test_brackets_that_pair_are_not_keys(text):
    assert offered(text, keys="telex") == offered(text, keys=None) != []


def test_an_unknown_method():
    with pytest.raises(InputError, match="telex, vni or auto"):
        suggest("xin", keys="viqr")
