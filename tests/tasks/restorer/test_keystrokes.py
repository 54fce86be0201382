import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, strategies as st

from benchmarks.keystrokes import STYLES
from chuviet import Restorer
from chuviet.tasks._edits import apply_edits
from chuviet.tasks.restorer._keystrokes import KeystrokeDecoder
from chuviet.tasks.restorer._model import bundled_model

PIECES = [
    "tooi",
    "to6i",
    "ddi",
    "vietj",
    "as",
    "is",
    "the",
    "test",
    "A1",
    "nayf",
    "việt",
    "ki-lo6",
    ".",
    ",",
    '"',
    "😀",
    "a.vn",
    "12",
    "�",
    "\x00",
    "İ",
    "_",
    "t]",
    "[",
    "SDDT",
]
LINES = st.lists(st.sampled_from([*PIECES, *" " * 12, "\t"]) | st.text(max_size=2), max_size=25).map("".join)


def rewrite(decoder, text):
    return decoder.rewrite(text.encode()).decode()


@pytest.fixture(scope="module")
def decoder():
    return KeystrokeDecoder(bundled_model(), "auto")


@pytest.mark.parametrize("style", STYLES.values(), ids=list(STYLES))
def test_sentences_in_every_style(decoder, style):
    for line in (
        "Những người ở Đà Nẵng đã về, có lẽ vì trời mưa.",
        "TÔI YÊU VIỆT NAM",
        "một ki-lô-mét đường",
    ):
        assert rewrite(decoder, style.type_line(line)) == line


@pytest.mark.parametrize(
    "text",
    [
        "This is a test, as more of the door is in the box.",
        "Did he see his car there?",
        "her cats",
        *["test", "more", "as", "is", "door", "box"],
        "A4 Q1 B52 mp3",
        "https://vieetj.vn/tooi tooi@vieetj.com #tooi tooi_ddi 100dd F-16",
        "toi di xe bus",
        "tôi đang xem list này",
        "quaaaa ddepjjj iOS",
        "the dark task of a week: Brooks and Kroos add more",
        "see [i think] and list[n] at t] now",
    ],
)
def test_other_text_stays(decoder, text):
    assert decoder.decode(text) == []


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("tooi ddang test cais box nayf", "tôi đang test cái box này"),
        ("chaof banj. How are you? khoer khoong", "chào bạn. How are you? khỏe không"),
        ("gia61y A4 o73 Q1, cha6u A1", "giấy A4 ở Q1, châu Á"),
        ("mootj chieecs car", "một chiếc car"),
        ("chaof car nhaf", "chào cả nhà"),
        ("vietj nam", "việt nam"),
        ("huyeenj Kroong Buks", "huyện Krông Búk"),
    ],
)
def test_context_decides(decoder, typed, expected):
    assert rewrite(decoder, typed) == expected


@pytest.mark.parametrize("style", STYLES.values(), ids=list(STYLES))
@pytest.mark.parametrize(
    "line",
    [
        "tỉnh Đắk Lắk",
        "Bắc Kạn",
        "sông Mê Kông",
        "từ Krông Pắc tới Kon Plông và Chư Păh",
        "gọi SĐT này",
        "họp HĐND tỉnh",
        "quyết định số 12/QĐ-UBND của bộ GD&ĐT",
        "sao zậy",
    ],
)
def test_place_names_and_abbreviations_that_are_no_syllables(decoder, style, line):
    if not (style.late_shapes and "Đ" in line and "Đắk" not in line):  # nobody types SĐT as SDTD
        assert rewrite(decoder, style.type_line(line, str.isalpha)) == line


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("t] do", "tư do"),
        ("ng][if ta [r c[ quan nh]ngx ngayf", "người ta ở cơ quan những ngày"),
        ("{r ddaay cos TH} DDIEENJ", "Ở đây có THƯ ĐIỆN"),
        ("tooi xem [t] vaf [ghi chus t] cuar m[i + 1]", "tôi xem [t] và [ghi chú t] của m[i + 1]"),
    ],
)
def test_brackets_are_keys_unless_they_pair(decoder, typed, expected):
    assert rewrite(decoder, typed) == expected
    assert KeystrokeDecoder(bundled_model(), "vni").decode(typed) == []


def test_each_method_reads_only_its_own_keys():
    typed = "vieetj nam, vie65t nam"
    assert Restorer(fast=True, keys="telex").restore(typed) == "việt nam, vie65t nam"
    assert Restorer(fast=True, keys="vni").restore(typed) == "vieetj nam, việt nam"


def test_missing_marks_are_restored_and_spans_index_the_keystrokes():
    typed = "tooi yeu vieetj nam va thich an pho"
    result = Restorer(fast=True, keys="telex").analyze(typed)
    assert result.text == "tôi yêu việt nam và thích ăn phở"
    assert [typed[word.start : word.end] for word in result.syllables] == typed.split()


@given(st.lists(LINES, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_edits_are_words_and_lines_are_independent(decoder, lines, ending):
    text = ending.join(lines)
    edits = decoder.decode(text)
    assert all(word.isalpha() and re.fullmatch(r"[][{}\w]+", text[start:end]) for start, end, word in edits)
    assert (
        apply_edits(text, edits)
        == rewrite(decoder, text)
        == ending.join(rewrite(decoder, line) for line in lines)
    )


def test_a_long_line_is_read_whole_but_for_runs_without_spaces(decoder):
    data = "tooi+yeeu+" * 300
    assert rewrite(decoder, "tooi yeeu vieetj nam " * 2000 + data + " tooi") == (
        "tôi yêu việt nam " * 2000 + data + " tôi"
    )


def test_other_sentences_of_the_line_are_evidence(decoder):
    assert rewrite(decoder, "Cos. Tooi ddi hocj rooif.") == "Có. Tôi đi học rồi."
    assert rewrite(decoder, "Banj ddi chuwa? Cos.") == "Bạn đi chưa? Có."
    assert rewrite(decoder, "Which function is this one? Cos.") == "Which function is this one? Cos."


def test_threads_share_a_decoder(decoder):
    lines = [f"tooi cos {count} cais box {piece}" for count in range(10) for piece in PIECES]
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(KeystrokeDecoder(bundled_model(), "auto").decode, lines))
    assert shared == list(map(decoder.decode, lines))


def test_command_line(run):
    result = run("restore", "--fast", "--keys", "auto", "tooi yeeu vieetj nam", "to6i ye6u vie65t nam")
    assert result.stdout.decode() == "tôi yêu việt nam\n" * 2
