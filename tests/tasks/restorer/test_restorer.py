"""The bundled restorers, with and without the network, keep the same promises."""

import itertools
import pickle
import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, strategies as st

import chuviet
from chuviet import InputError, Restorer, strip

SENTENCES = [
    "Hôm nay trời rất đẹp, chúng tôi đi dạo quanh hồ.",
    "Chính phủ vừa ban hành nghị định mới về thuế thu nhập cá nhân.",
    "Sản phẩm chất lượng tốt, giao hàng nhanh, đóng gói cẩn thận",
    "Trường Đại học Bách khoa nằm ở quận Hai Bà Trưng, Hà Nội.",
]
PIECES = [*strip(" ".join(SENTENCES)).split(), *SENTENCES[0].split(), *" \n\r\t.,-/@\0\ufeff\u0301\u0323Ð"]
any_text = st.lists(st.sampled_from(PIECES) | st.just(" ") | st.characters() | st.just("\ud800")).map("".join)


def shuffled_lines(count):
    rng, words = random.Random(0), strip(" ".join(SENTENCES)).split()
    return [" ".join(rng.choices(words, k=rng.randint(0, 30))) for _ in range(count)]


@pytest.mark.parametrize("recase", [str, str.lower, str.upper])
@pytest.mark.parametrize("sentence", SENTENCES)
def test_restores_in_any_letter_case(restorer, sentence, recase):
    assert restorer.restore(strip(recase(sentence))) == recase(sentence)


@pytest.mark.parametrize(
    "kept",
    [
        "https://example.org/mua-ban/nha-dat",
        "mua.ban@example.org",
        "MA-25",
        "don_hang",
        "#muaban",
        "<b>",
        "C:\\tai\\lieu",
        "👨‍👩‍👧 こんにちは",
        "iPad",
    ],
)
def test_links_codes_and_other_scripts_stay(restorer, kept):
    assert (
        restorer.restore(f"xem thong tin\t{kept}  de biet them\r\n")
        == f"xem thông tin\t{kept}  để biết thêm\r\n"
    )


@pytest.mark.parametrize(
    "text",
    ["We want to go to the park in the morning.", "Do you have to be so loud?", *SENTENCES, "thuỷ và thủy"],
)
def test_english_and_finished_text_stay(restorer, text):
    assert restorer.restore(text) == text


def test_the_detached_end_of_a_contraction_is_evidence_of_english():
    assert chuviet.restore("it 's to be", fast=True) == "it 's to be"


def test_chat_spellings_stay_among_restored_words(restorer):
    for line in [
        "hôm nay mình ko đi học dc",
        "đẹp quáaaa, shop giao hàng nhanh",
        "có j thì gọi điện vs mình nhé",
    ]:
        typed = strip(line)
        assert restorer.restore(typed) == line.replace("quáaaa", "quaaaa")


def test_typed_marks_narrow_the_choice(restorer):
    assert restorer.restore("chung tôi đa hoan thanh công viêc") == "chúng tôi đã hoàn thành công việc"
    assert restorer.restore("mua bàn") == "mua bàn"
    assert restorer.restore("mua ban") == "mua bán"


def test_capitals_are_evidence(restorer):
    assert restorer.restore("toi gap Dung") == "tôi gặp Dũng"
    assert restorer.restore("toi noi dung") == "tôi nói đúng"


@given(any_text)
def test_only_marks_are_added(restorer, text):
    restored = restorer.restore(text)
    assert strip(restored) == strip(text)
    letters = iter(
        sorted(unicodedata.normalize("NFD", restored.translate({0x111: "d", 0x110: "D", 0xD0: "D"})))
    )
    typed = sorted(unicodedata.normalize("NFD", text.translate({0x111: "d", 0x110: "D", 0xD0: "D"})))
    assert all(letter in letters for letter in typed)


@given(any_text)
def test_analysis_agrees_with_restoring_and_indexes_the_input(restorer, text):
    result = restorer.analyze(text, nbest=3)
    assert result.text == restorer.restore(text) == result.alternatives[0].text
    for word, start, end, confidence in result.syllables:
        assert strip(word) == strip(text[start:end])
        assert 0 <= confidence <= 1


def test_bom_line_ends_and_unicode_form_change_no_decision(restorer):
    text = "\n".join(["chung tôi đa hoan thanh công viêc", *map(strip, SENTENCES)])
    expected = restorer.restore(text)
    assert restorer.restore("\ufeff" + text.replace("\n", "\r\n")) == "\ufeff" + expected.replace(
        "\n", "\r\n"
    )
    assert unicodedata.normalize("NFC", restorer.restore(unicodedata.normalize("NFD", text))) == expected


def test_a_line_does_not_depend_on_its_batch_or_threads(restorer):
    lines = shuffled_lines(3000)
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(restorer.restore, lines[::10]))
    together = restorer.restore(lines, threads=1)
    assert together[::10] == alone
    assert restorer.restore(lines[::-1], threads=3)[::-1] == together
    assert restorer.restore("\n".join(lines), threads=2) == "\n".join(together)


def test_a_very_long_line_is_restored_to_its_end(restorer):
    restored = restorer.restore("chat luong san pham " * 12_000)
    assert restored.count("chất lượng sản phẩm") == 12_000


def test_a_stream_is_lazy_and_a_list_keeps_its_items(fast):
    assert next(chuviet.restore(itertools.repeat("xin chao"), fast=fast, threads=1)) == "xin chào"
    assert chuviet.restore(["xin\nchao ban", "", "cam on\n"], fast=fast) == ["xin\nchào bạn", "", "cảm ơn\n"]
    for wrong in (b"xin chao", ["xin chao", 7]):
        with pytest.raises(TypeError, match="expected str"):
            chuviet.restore(wrong, fast=fast)


def test_alternatives_are_distinct_and_ranked(restorer):
    texts, probabilities = zip(*restorer.analyze("Ban oi. Ma toi", nbest=12).alternatives, strict=True)
    assert len(set(texts)) == 12
    assert list(probabilities) == sorted(probabilities, reverse=True)
    assert sum(probabilities) <= 1 + 1e-6


def test_doubtful_syllables_stay_as_typed(fast):
    assert Restorer(fast=fast).restore("viet nam\nban") != "việt nam\nban"
    assert Restorer(fast=fast, min_confidence=0.97).restore("viet nam\nban") == "việt nam\nban"


def test_listed_phrases_win(fast):
    restorer = Restorer(fast=fast, phrases=["Mưa Bản", "mưa bản lẻ loi", "Xoẳng", "C++ cở bản", "", "muà vụ"])
    assert restorer.restore("cong ty MUA BAN nha dat") == "công ty MƯA BẢN nhà đất"
    assert restorer.restore("mua ban le loi, xoang, c++ co ban") == "mưa bản lẻ loi, xoẳng, c++ cở bản"
    assert restorer.restore("Đây là công ty Mua Ban của tôi.") == "Đây là công ty Mưa Bản của tôi."
    # Whole tokens only, and never against a typed mark.
    assert restorer.restore("mua banh mi") == "mua bánh mì"
    assert restorer.restore("mua bán") == "mua bán"


def test_a_phrase_file_may_be_saved_any_way(tmp_path):
    file = tmp_path / "phrases.txt"
    file.write_text(unicodedata.normalize("NFD", "Mưa Bản\r\n\r\n  Xoẳng\r\n"), "utf-8-sig")
    assert Restorer(fast=True, phrases=file).restore("mua ban xoang") == "mưa bản xoẳng"
    file.write_text("ba\n" + "ba " * 65, "utf-8")
    with pytest.raises(InputError, match=r"phrases.txt, line 2"):
        Restorer(fast=True, phrases=file)


@pytest.mark.parametrize("option", [{"min_confidence": 2}, {"keys": "viqr"}, {"beam": 0}])
def test_senseless_options_are_refused(option):
    with pytest.raises(InputError):
        Restorer(fast=True, **option)


def test_a_phrase_file_may_be_one_column_of_a_spreadsheet(tmp_path):
    file = tmp_path / "phrases.csv"
    file.write_text('Xoẳng,,\n"mưa, bản"\t\n;;\nlẻ 1,5\n', "utf-8")
    assert Restorer(fast=True, phrases=file).restore("xoang mua, ban le 1,5") == "xoẳng mưa, bản lẻ 1,5"
    for columns in ("Xoẳng\t12", "Xoẳng,12", "1;Xoẳng", '"a","b"'):
        file.write_text(f"mưa\n{columns}", "utf-8")
        with pytest.raises(InputError, match=r"line 2: .*several columns"):
            Restorer(fast=True, phrases=file)
    file.write_text("mưa", "utf-16")
    with pytest.raises(InputError, match="save it as UTF-8"):
        Restorer(fast=True, phrases=file)


@pytest.mark.parametrize("kept", ["docs/huong-dan", "tai-lieu/bao-cao/", "{ten}", "%(ten)s", "{{ho}}"])
def test_paths_and_placeholders_stay(restorer, kept):
    assert restorer.restore(f"xin chao anh/chi {kept} nhe") == f"xin chào anh/chị {kept} nhé"


def test_a_pickled_restorer_keeps_its_options():
    restorer = pickle.loads(pickle.dumps(Restorer(fast=True, keys="telex", phrases=iter(["Xoẳng"]))))
    assert restorer.restore("chaof xoang") == "chào xoẳng"


def test_a_missing_value_is_refused_at_the_call():
    with pytest.raises(TypeError):
        chuviet.restore(None)


@pytest.mark.parametrize(
    "code", ["\x1b[32m", "\x1b[1;38;5;208m", "\x1b[m\x1b[K", "\x1b(B\x1b[m", "\x1b[?25l"]
)
def test_colour_codes_stay_and_change_no_decision(restorer, code):
    def coloured(text):
        return "\n".join(" ".join(code + word + code for word in line.split()) for line in text.split("\n"))

    text = "\n".join([*map(strip, SENTENCES), *shuffled_lines(20), "xem /home/an/bao-cao va an@vi.du.vn"])
    expected = coloured(restorer.restore(text))
    assert restorer.restore(coloured(text)) == restorer.analyze(coloured(text)).text == expected


@pytest.mark.parametrize("cut", ["\x1b", "\x1b[", "\x1b[32", "\x1b[" + "1;" * 500])
def test_an_unfinished_colour_code_swallows_nothing(restorer, cut):
    assert restorer.restore(f"{cut} toi yeu viet nam\n{cut}") == f"{cut} tôi yêu việt nam\n{cut}"
