import io
import pickle
import random
import unicodedata
from itertools import pairwise

import pytest

import chuviet
from chuviet import InputError, LanguageModel, ModelError, Repairer


@pytest.fixture(scope="module")
def repairer():
    return Repairer()


def applied(text, edits):
    """From the end, as a user would, and sharing nothing with the product."""
    for start, end, replacement, *_ in reversed(edits):
        text = text[:start] + replacement + text[end:]
    return text


MENDED = {
    "chat": [
        ("áo 150k mà k đẹp, ko ưng j hết", "áo 150k mà không đẹp, không ưng gì hết"),
        ("mình hông bít nữa, ngon quáaaa", "mình không biết nữa, ngon quá"),
        ("Ko có j đâu, e iu a nhìu lắm", "Không có gì đâu, em yêu anh nhiều lắm"),
        ("KO ĐC LÀM VẬY NHA MN", "KHÔNG ĐƯỢC LÀM VẬY NHA MỌI NGƯỜI"),
        ("cái này bn tiền vậy bn", "cái này bao nhiêu tiền vậy bạn"),
        ("fong cảnh ở đây đẹp wá", "phong cảnh ở đây đẹp quá"),
    ],
    "marks": [
        ("cảm ơn bạn đã chia sẽ cách sữa chữa", "cảm ơn bạn đã chia sẻ cách sửa chữa"),
        ("Công ty đang sử lý hồ sơ.", "Công ty đang xử lý hồ sơ."),
        ("tôi đi nàm việc từ sáng", "tôi đi làm việc từ sáng"),
        ("tôi khôgn biết ngừơi đó", "tôi không biết người đó"),
        ("hôm nay trời đepj quá", "hôm nay trời đẹp quá"),
        ("Chúng töi đã nhận hồ sơ của öng", "Chúng tôi đã nhận hồ sơ của ông"),
        ("Sinh nãm 1990", "Sinh năm 1990"),
        ("Quyt đnh b nhim", "Quyết định bổ nhiệm"),
        ("chúc bạn nhiều sức khoẽ", "chúc bạn nhiều sức khoẻ"),
    ],
    "spacing": [
        ("cảmơn bạn ,hẹn gặp lại", "cảm ơn bạn, hẹn gặp lại"),
        (
            "Tôi không biết ng ười đó .Anh ấy ( bạn tôi ) biết.",
            "Tôi không biết người đó. Anh ấy (bạn tôi) biết.",
        ),
    ],
    "encoding": [("Viá»‡t Nam", "Việt Nam"), ("Xin ch&agrave;o", "Xin chào")],
}
CASES = [(kind, *case) for kind, cases in MENDED.items() for case in cases]


@pytest.mark.parametrize(("kind", "typed", "meant"), CASES)
def test_each_kind_is_mended_and_named(repairer, kind, typed, meant):
    result = repairer.analyze(typed)
    assert result.text == repairer.repair(typed) == meant
    assert {edit.kind for edit in result.edits} == {kind}
    assert repairer.repair(meant) == meant


@pytest.mark.parametrize("kind", MENDED)
def test_only_the_chosen_kind_is_mended(kind):
    results = Repairer(only=kind)._analyze_batch([typed for _, typed, _ in CASES])
    assert {edit.kind for result in results for edit in result.edits} == {kind}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("mn oi cho e hoi cai nay bn tien v", "mọi người ơi cho em hỏi cái này bao nhiêu tiền vậy"),
        ("toiyeuvietnam", "tôi yêu việt nam"),
        ("Ngay15/3,UBNDtinhBinhDinhdatochuchoinghi.", "Ngày 15/3, UBND tỉnh Bình Định đã tổ chức hội nghị."),
        ("ch&agrave;o mn ,hẹn gặp lại", "chào mọi người, hẹn gặp lại"),
    ],
)
def test_several_kinds_at_once(repairer, typed, meant):
    assert repairer.repair(typed) == applied(typed, repairer.analyze(typed).edits) == meant


@pytest.mark.parametrize(
    "text",
    [
        "em sẽ mua sữa cho bé",
        "xem tại https://a.vn/ko?dc=1 hoặc gửi về ko.dc@b.vn nha :v",
        "mỗi hộp 50 k, dài 2 m, nặng 3 kg 😂",
        "I love you so much, and I do not want to go",
        "UBND TP Hà Nội và CSGT đã làm việc với HLV của CLB.",
        "Ông Nguyễn Văn Sữa và bà Müller đến từ Köln.",
        "Theo điểm a khoản 1, vitamin C và nhóm máu B, v.v. đều được ghi lại.",
        "gọi hàm getUserAccountInformationFromDatabase với mã 9f86d081884c7d659a2feaa0c55ad015",
        "Je ne sais pas, ça va très bien.",
        "x = 5, y = 3 thì z bằng mấy",
        "đi đi đi đi đi đi đi đi đi đi đi đi",
        "mua online trên Shopee, dùng Samsung và uống Vinamilk",
        "for (i = 0 ; i < n ; i++) x = a ? b : c;",
        "Tỉ số 1 : 2, lãi 3,5% lúc 10:30 ở TP.HCM.",
        "tên miền .com và nền tảng .NET rất phổ biến",
        "Ng Văn Bình",
        "Ng. Văn Bình",
        "Tr Thị Hồng",
        "K Brôi",
        "TRẦN V HÙNG",
        "NGUYỄN T K LOAN CHUYỂN KHOẢN",
        "Chạy lệnh `ls` rồi `rm k` để xóa tệp",
        "Đc: 12 Lê Lợi, Huế",
    ],
)
def test_what_is_right_stays(repairer, text):
    assert repairer.analyze(text) == (text, [])


@pytest.mark.parametrize(
    "text",
    ["nhớ cc mail cho anh nhé", "xe 150 cc chạy ngon", "ai cần thì dm mình nhé", "shop còn size l không"],
)
def test_an_innocent_short_form_becomes_no_swear_word(repairer, text):
    assert repairer.repair(text) == text


def test_a_line_without_marks_is_restored(repairer):
    text = "Chinh phu vua ban hanh nghi dinh moi ve dat dai."
    assert repairer.repair(text) == chuviet.restore(text)


def test_words_beside_tags_are_mended_and_escapes_stay(repairer):
    typed = '<p class="k">ko biết &lt;b&gt; là g&igrave;</p>'
    assert repairer.repair(typed) == '<p class="k">không biết &lt;b&gt; là gì</p>'


@pytest.mark.parametrize("line", ["ko goi dc, giao ve {} nhe", "không gọi được, giao về {} nhé"])
def test_an_address_among_other_repairs_is_spelled_as_listed(repairer, line):
    addresses = [
        "xã Nghĩa Đồng, Tân Kỳ, Nghệ An",
        "xã Đức Lân, Mộ Đức, Quảng Ngãi",
        "xã Phước Lại, Cần Giuộc, Long An",
        "xã Quế Lộc, Nông Sơn, Quảng Nam",
        "xã Dân Lý, Triệu Sơn, Thanh Hóa",
    ]
    for address in addresses:
        result = repairer.analyze(line.format(chuviet.strip(address)))
        assert address in result.text
        assert {edit.kind for edit in result.edits} <= {"chat", "marks"}


def test_the_unicode_form_and_line_endings_stay(repairer):
    typed, meant = (
        unicodedata.normalize("NFD", f"\ufeffmình {word} biết\r\n\r\n") for word in ("ko", "không")
    )
    assert repairer.repair(typed) == meant


WORDS = "ko dc mn j k t e a quáaaa sữa chữa chia sẽ toi yeu töi đnh Quyt cảmơn ng ười VN Ko Nam 150k 5 the"
ODD = "toiyeuvietnamlamnhieuqua15/3UBND a.vn/x &agrave; Viá»‡t hoøa \u0301 \u0323 😂 \ud800 \0 \ufffc İ \\n"
PIECES = [*WORDS.split(), *ODD.split(" "), *',.!?:;()"“”-/_%\n\r\t']


@pytest.mark.parametrize("fast", [False, True])
def test_the_edits_give_the_text_for_any_string(fast):
    repairer, rng = Repairer(fast=fast, words={"k/h": "khách hàng", "chia sẽ": None}), random.Random(0)
    texts = [
        "".join(rng.choice(PIECES) + rng.choice(["", " ", " "]) for _ in range(rng.randrange(14)))
        for _ in range(400)
    ]
    results = repairer._analyze_batch(texts)
    assert [result.text for result in results] == repairer.repair(texts)
    assert results[:20] == [repairer.analyze(text) for text in texts[:20]]
    for text, (repaired, edits) in zip(texts, results, strict=True):
        assert applied(text, edits) == repaired
        assert all(one.end <= other.start for one, other in pairwise(edits))
        assert all(
            e.start < e.end and e.text != text[e.start : e.end] and 0 <= e.confidence <= 1 for e in edits
        )
        assert [c for c in text if c in "\r\n\t😂"] == [c for c in repaired if c in "\r\n\t😂"]


def test_dots_that_stand_for_spaces_end_no_sentence(repairer):
    assert repairer.repair("mua.ve.may.bay") == repairer.repair("mua.vé.máy.bay") == "mua.vé.máy.bay"
    assert repairer.repair("tôi mua vé.anh ấy đi.vui.😂") == "tôi mua vé. anh ấy đi. vui.😂"


def test_a_long_line_without_spaces_is_windowed():
    sentence = "hôm nay trời đẹp nên chúng tôi đi chơi với các bạn "
    repaired = Repairer(fast=True).repair(sentence.replace(" ", "") * 300)
    assert repaired == (sentence * 300).strip()


def test_doubtful_edits_can_be_held_back(repairer):
    text = "t vs m đi ăn nha, ko cần bn tiền đâu"
    edits = repairer.analyze(text).edits
    least = sorted(edit.confidence for edit in edits)[2]
    careful = Repairer(min_confidence=least)
    assert careful.analyze(text).edits == [edit for edit in edits if edit.confidence >= least] != edits
    assert careful.repair(text) == careful.analyze(text).text


def test_it_takes_what_restore_takes(repairer):
    assert chuviet.repair(["ko biết", None, "a\nko biết"])[:2] == ["không biết", None]
    assert list(repairer.repair(iter(["ko biết"] * 3), threads=2)) == ["không biết"] * 3
    assert repairer.repair("") == ""
    with pytest.raises(TypeError):
        repairer.repair(b"ko")


def test_a_pickle_keeps_the_options():
    copy = pickle.loads(pickle.dumps(Repairer(only="chat", words={"sp": "sư phụ", "ko": None})))
    assert copy.repair("sp ko bít ,nha") == "sư phụ ko biết ,nha"


def test_a_file_takes_a_repairer():
    output, table = io.BytesIO(), "id,text\nko,ko bít\n".encode()
    chuviet.repair_file(io.BytesIO(table), output, column="text", repairer=Repairer(words=["bít"]))
    assert output.getvalue().decode() == "id,text\nko,không bít\n"


@pytest.mark.parametrize("order", [1, 2])
def test_a_model_without_smoothing_gives_a_result(order):
    model = LanguageModel.train(["tôi không đi học", "Tôi được đi"], order, smoothing="mle")
    result = Repairer(model, words={"x": "lạ lùng"}).analyze("tôi đi hoc, toidihoc xyz x")
    assert result.text.startswith("tôi đi") and all(0 <= edit.confidence <= 1 for edit in result.edits)


def test_a_users_own_model_decides():
    model = LanguageModel.train(["tôi không đi học", "tôi được đi chơi"] * 5, 2, smoothing="witten-bell")
    assert Repairer(model).repair("tôi ko đi học") == "tôi không đi học"
    with pytest.raises(ModelError, match="model of words"):
        Repairer(LanguageModel.train(["tôi đi"], 2, units="characters", smoothing="witten-bell"))


@pytest.mark.parametrize("options", [{"only": "chat,typos"}, {"only": []}, {"min_confidence": 2}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        Repairer(**options)
