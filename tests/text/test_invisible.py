"""Soft hyphens and zero-width characters change no task's result, and stay where they were."""

import random
import unicodedata

import pytest
from hypothesis import example, given, strategies as st

from chuviet import LanguageModel, Repairer, Restorer, Segmenter, normalize, repair, restore, segment, strip
from chuviet.text import _decode, _encode, tokens
from chuviet.text._invisible import INVISIBLE, Visible, visible

CHARACTERS = "\xad\u200b\u200c\u200d\u200e\u202a\u2060\ufeff"
LINES = [
    "Sinh viên trường Đại học Bách khoa Hà Nội được nghỉ học, theo ông Nguyễn Văn Hoà.",
    "toi mua 2cai ao o TP.HoChiMinh, xem https://example.com/ao-thun nhe",
    "mk ko bít nguời đó đang làm gì ,chắc là đi hoc",
    "minhf ddang hocj tieengs Vieetj",
    unicodedata.normalize("NFD", "Chính phủ công bố kế hoach phat triển kinh tế"),
]


def sprinkled(line, seed):
    """Not between a letter and its marks."""
    rng = random.Random(seed)
    return "".join(
        rng.choice(CHARACTERS) * (rng.random() < 0.12 and not unicodedata.combining(character)) + character
        for character in line
    )


def hidden(text):
    return INVISIBLE.findall(text)


def without(text):
    return INVISIBLE.sub("", text)


@pytest.mark.parametrize(
    "make",
    [
        lambda: restore,
        lambda: Restorer(fast=True, keys="telex", phrases=["Hà Nội"]).restore,
        lambda: Restorer(fast=True, min_confidence=0.9).restore,
        lambda: strip,
        lambda: normalize,
        lambda: Repairer(fast=True).repair,
        lambda: lambda text: Segmenter().join(text, separate=True),
        lambda: lambda text: segment(text).join(separate=True),
    ],
    ids=["restore", "keys", "confidence", "strip", "normalize", "repair", "join", "segment"],
)
def test_a_task_gives_what_it_gives_without_them(make):
    task = make()
    for line in LINES:
        expected = task(line)
        for typed in (sprinkled(line, seed) for seed in range(8)):
            result = task(typed)
            assert (without(result), hidden(result)) == (expected, hidden(typed)), ascii(typed)


def test_they_keep_their_places():
    assert restore("sinh vi\xaden Vi\u200bet Nam\u200b") == "sinh vi\xadên Vi\u200bệt Nam\u200b"
    assert normalize("ho\xadà") == "hò\xada"
    assert repair("tôi k\xado biết") == "tôi k\xadhông biết"
    assert str(segment("sinh vi\xadên, học \u200b\u200bsinh")) == "sinh_vi\xadên, học_\u200b\u200bsinh"


def test_offsets_are_those_of_the_typed_text():
    typed = "\u200bsinh vi\xaden\u200b nhe"
    assert [(token.text, token.kind) for token in tokens(typed)][1] == ("vi\xaden", "word")
    assert segment(typed)[0] == ("sinh vi\xaden", 1, 11)
    found = Restorer(fast=True).analyze(typed, nbest=2)
    assert found.syllables[1][:3] == ("vi\xadên", 6, 11)
    assert found.alternatives[0].text == found.text
    assert [edit[:3] for edit in Repairer(fast=True).analyze("\u200btôi k\xado biết").edits] == [
        (5, 8, "k\xadhông")
    ]


def test_a_zero_width_space_may_stand_for_a_space():
    assert restore("sinh\u200bvien Viet\u200bNam") == "sinh\u200bviên Việt\u200bNam"
    assert [word.text for word in segment("sinh\u200bviên")] == ["sinh\u200bviên"]
    assert [token.text for token in tokens("Face\u200bbook")] == ["Face\u200bbook"]


@pytest.mark.parametrize(
    "text", ["👨\u200d👩\u200d👧", "❤️\u200d🔥", "®Êt n\xadíc", "chÃ\xadnh", "Ã\xadt", "sá»\xad"]
)
def test_those_that_mean_something_are_read(text):
    assert visible(text) == text


@pytest.mark.parametrize("units", ["words", "tokens", "characters"])
def test_a_vietnamese_language_model_counts_the_same_word(units):
    lines = ["sinh vi\xadên đi h\u200bọc", "sinh viên đi làm"]
    typed, clean = (
        LanguageModel.train(text, order=2, units=units, vietnamese=True, smoothing="witten-bell")
        for text in (lines, list(map(without, lines)))
    )
    assert typed.score("sinh viên đi học") == clean.score("si\xadnh viên đi học")


PARTS = [*CHARACTERS, "vi", "ên", "sinh", "n", "íc", "Ã", " ", ",", "\u0301", "😀", "\n", "\ud800"]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
@example("a\xad\xad\u0301")
def test_nothing_is_lost(text):
    view = Visible(_encode(text))
    shown = _decode(view.shown)
    assert without(shown) == without(text)
    start, end, same = view.as_typed(0, len(shown), shown)
    assert text[start:end] == same
    assert strip(restore(text, fast=True)) == strip(text)
    assert hidden(normalize(text)) == hidden(text)
