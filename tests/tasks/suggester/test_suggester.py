import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, strategies as st

from chuviet import InputError, LanguageModel, Suggester, strip, suggest
from chuviet.tasks.suggester._keys import starts_of
from tests.lm.samples import SAVED, train

PIECES = [
    "toi",
    "Việt",
    "NAM",
    "hoà",
    "TP.",
    "12",
    "<s>",
    "a.vn",
    "😀",
    "\ud800",
    "İ",
    *' \n.,:"\0' * 2,
    *" " * 9,
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join)
CORPUS = [
    "tôi đi học ở Hà Nội .",
    "tôi đi học ở Hà Nội , rồi về .",
    "tôi đi học",
    "tôi đi học bài",
    "tôi đi chơi",
    "bạn có 2 con mèo",
]


def texts(suggestions):
    return [suggestion.text for suggestion in suggestions]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("toi yeu viet", "nam"),
        ("tôi yêu việt ", "nam"),
        (unicodedata.normalize("NFD", "tôi yêu việt"), "nam"),
        ("Tôi yêu Việt", "Nam"),
        ("TOI YEU VIET", "NAM"),
        ("Hà", "Nội"),
        ("Tôi xin cảm", "ơn"),
        ("Ông ấy là chủ tịch UBND thành", "phố"),
    ],
)
def test_next_syllable_in_the_case_expected(text, expected):
    assert suggest(text)[0].text == expected


@pytest.mark.parametrize("text", ["", "Xin chào.", "Xin chào! ", "Tôi yêu Việt\n", "1.", 'Anh nói: "'])
def test_a_sentence_opens_with_a_capital(text):
    assert all(word[0].isupper() for word in texts(suggest(text)))


def test_a_writer_without_capitals_gets_none():
    assert all(map(str.islower, texts(suggest("xin chao.", 50))))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("xin ch", "chào"),
        ("Toi yeu Viet N", "Nam"),
        ("TOI YEU VIET N", "NAM"),
        ("tôi yêu việ", "việt"),
        ("cộng hoà", "hòa"),
        ("vua và hòa", "hoàng"),
        ("khong duo", "được"),
        ("toi yeu viet ", "nam"),
    ],
)
def test_completion(text, expected):
    assert expected in texts(suggest(text, 2, complete=True))


def test_completion_keeps_typed_marks_and_may_find_nothing():
    assert all(word.startswith("đ") for word in texts(suggest("tôi đ", 100, complete=True)))
    assert suggest("tôi qqq", complete=True) == suggest("năm 202", complete=True) == []


@pytest.mark.parametrize("text", ["sinh vi\xadê", "\ufeffViệt N\u200bam là "])
def test_invisible_characters_play_no_part(text):
    assert suggest(text, complete=True) == suggest("".join(filter(str.isprintable, text)), complete=True)


def test_phrases():
    assert "năm mới" in texts(suggest("chuc mung", length=2))
    assert suggest("Tôi yêu Vi", complete=True, length=2)[0].text == "Việt Nam"


def test_a_pair_of_words_that_was_just_written_is_offered_again():
    assert "Khuếch" not in texts(suggest("Tôi gặp anh Lò"))
    assert "khuếch" in map(str.lower, texts(suggest("Lò Khuếch đã về. Tôi gặp anh Lò")))


def test_only_the_end_of_a_long_text_matters():
    ending = "hom nay troi dep va " * 30 + "toi yeu viet"
    assert suggest("x" * 1_000_000 + ending) == suggest(ending)


@given(TEXTS, st.integers(1, 30), st.booleans(), st.integers(1, 3))
def test_any_text_gives_distinct_words_in_order(text, k, complete, length):
    found = suggest(text, k, complete=complete, length=length)
    scores = [suggestion.score for suggestion in found]
    assert len(set(texts(found))) == len(found) <= k
    assert complete or len(found) == k
    assert scores == sorted(scores, reverse=True) and all(scores) and sum(scores) < 1.01
    assert all(
        len(words := phrase.split()) <= length and all(map(str.isalpha, words)) for phrase in texts(found)
    )


@given(st.text("abcdeghinotuđêưáờ", min_size=1, max_size=3))
def test_completions_start_with_the_typed_letters_or_keys(piece):
    starts = tuple(map(strip, starts_of(piece, "auto")))
    assert all(strip(word).startswith(starts) for word in texts(suggest(f"tôi {piece}", complete=True)))


@pytest.mark.parametrize(
    "options",
    [{}, {"lowercase": True}, {"units": "tokens", "vietnamese": True}, {"units": "characters", "order": 8}],
    ids=str,
)
def test_a_users_model(options):
    suggester = Suggester(train(CORPUS, **options))
    assert suggester.suggest("toi di")[0].text == "học"
    assert suggester.suggest("Toi di c", complete=True)[0].text == "chơi"
    assert suggester.suggest("Toi di hoc o", length=2)[0].text.lower() == "hà nội"
    assert all(map(str.isalpha, texts(suggester.suggest("học ở Hà Nội", 100))))


def test_a_unigram_model():
    assert set(texts(Suggester(train(CORPUS, order=1)).suggest("bạn", 2))) == {"tôi", "đi"}


@pytest.mark.parametrize("name", ["lstm.lm", "mixture.lm"])
def test_neural_models_read_a_restored_context(name):
    model = LanguageModel(SAVED / name)
    expected = [word for word, _ in model.next("tôi đi", None) if word.isalpha()][:3]
    assert texts(Suggester(model).suggest("toi di", 3)) == expected


@pytest.mark.parametrize("options", [{"k": 0}, {"k": 10**6}, {"length": 0}, {"length": 99}])
def test_bad_numbers(options):
    with pytest.raises(InputError):
        suggest("xin", **options)


def test_bytes_are_refused():
    with pytest.raises(TypeError, match="expected str"):
        suggest(b"xin")


def test_threads_agree():
    contexts = [f"{first} {second}" for first in PIECES for second in PIECES[:4]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(suggest, contexts)) == list(map(suggest, contexts))


@pytest.mark.parametrize("text", ["chúc mừng", "Chúng tôi đến thành", "Bộ Giáo", "năm nay hơn năm"])
def test_a_phrase_goes_on_as_the_ngrams_would(text):
    for phrase in suggest(text, length=2):
        first, *rest = phrase.text.split()
        single = next(found for found in suggest(text) if found.text == first)
        following = suggest(f"{text} {first}", fast=True)[0]
        assert [word.lower() for word in rest] == [following.text.lower()] * (following.score >= 0.5)
        assert phrase.score == pytest.approx(single.score * (following.score if rest else 1), rel=0.02)
