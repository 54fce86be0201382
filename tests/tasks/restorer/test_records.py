"""Names, addresses, bank notes and half-accented lines."""

import pickle
import random

import pytest
from hypothesis import given, strategies as st

from chuviet import InputError, LanguageModel, Restorer, strip, train_restorer
from chuviet.search._lattice import search_options
from chuviet.tasks.restorer._model import bundled_model

FAMILIES, MIDDLES = ["Nguyễn", "Trần", "Lê", "Phạm", "Võ", "Đặng"], ["Văn", "Thị", "Minh", "Ngọc", "Thị Kim"]
GIVEN = ["Dung", "Tân", "Hà", "Thủy", "Tuấn", "Hương", "Long", "Thành", "Trang", "Phúc"]
TEMPLATES = ["CT tu 0123 {} toi 0456", "MBVCB.7012.{} chuyen tien.CT tu 0011", "nguoi nhan: {}, sdt 0901"]


@pytest.mark.parametrize("recase", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    "line",
    [
        "Xã Đường Hoa, Tỉnh Quảng Ninh",
        "Phường Đông Hoa Lư, Tỉnh Ninh Bình",
        "Minh Thanh, Tuyên Quang",
        "Xã Minh Thanh, Tỉnh Tuyên Quang",
        "X. Lũng Cú - H. Đồng Văn - T. Hà Giang",
        "Hà Giang, huyện Mèo Vạc, xã Sủng Máng",
        "gửi về xã Sủng Máng huyện Mèo Vạc giúp mình",
        "12 Hàng Mắm, Hoàn Kiếm, HN",
        "25 Cô Giang, P.Cầu Ông Lãnh, Q1",
        "45 Đ. Nguyễn Trãi, Thanh Xuân, Hà Nội",
        "12A, Đ. Số 7, Bình Tân, Hồ Chí Minh",
        "45 D Nguyễn Trãi, Thanh Xuân, Hà Nội",
        "Lô D. Nguyễn Trãi, Thanh Xuân, Hà Nội",
    ],
)
def test_places_beside_their_parents_are_spelled_as_listed(restorer, line, recase):
    assert restorer.restore(strip(recase(line))) == recase(line)


@pytest.mark.parametrize(
    "line",
    [
        "Đ/c: 12 Lê Lợi, Q1",
        "đ/c 236 Trần Phú, Đà Nẵng",
        "Thanh toán bằng D/A hoặc D/P",
        "Ghi ngày theo dạng d/m/y",
        "D. Cần Thơ",
    ],
)
def test_a_lone_d_is_stroked_only_where_it_shortens_a_word(restorer, line):
    assert restorer.restore(strip(line)) == line


def test_the_same_letters_follow_their_own_district(restorer):
    lines = ["Xã Tân Thạnh, Huyện Thanh Bình, Đồng Tháp", "Xã Tân Thành, Huyện Lai Vung, Đồng Tháp"]
    assert restorer.restore(list(map(strip, lines))) == lines


def test_an_address_that_is_one_listed_name_is_spelled_as_listed(fast):
    cells = ["Huế", "Chợ Lầu", "Lệ Thủy", "Cây Gáo", "cò nòi"]
    assert Restorer(fast=fast, field="address").restore(list(map(strip, cells))) == cells


def test_the_lists_spoil_no_prose_and_no_typed_mark(restorer):
    for line in ["Văn hóa Trung Hoa có mặt ở Hà Nội từ lâu.", "vụ đông xuân ở Hà Nội được mùa"]:
        assert restorer.restore(strip(line)) == line
    assert restorer.restore("Xa Dưỡng Hoa, Tinh Quang Ninh").startswith("Xã Dưỡng H")


@pytest.mark.parametrize("recase", [str, str.upper])
def test_a_name_is_spelled_alike_wherever_it_stands(restorer, recase):
    rng = random.Random(0)
    names = [strip(recase(" ".join(map(rng.choice, (FAMILIES, MIDDLES, GIVEN))))) for _ in range(150)]
    same = [
        alone in restorer.restore(template.format(name))
        for name, alone in zip(names, restorer.restore(names), strict=True)
        for template in TEMPLATES
    ]
    assert sum(same) >= 0.98 * len(same)


def test_a_name_that_recurs_has_one_spelling(restorer):
    restored = restorer.restore("MBVCB.7012.PHAM THI DUNG chuyen tien.CT tu 0011 PHAM THI DUNG toi 0022")
    assert restored.count("PHẠM THỊ DUNG") == 2
    rng = random.Random(2)
    for recase in (str, str.upper, str.lower):
        names = [
            strip(recase(" ".join(map(rng.choice, (FAMILIES, MIDDLES, GIVEN, GIVEN))))) for _ in range(60)
        ]
        lines = restorer.restore([f"{name} chuyen tien, tu {name} toi 0022" for name in names])
        pairs = [
            (line[: len(name)], line[:-9][-len(name) :]) for name, line in zip(names, lines, strict=True)
        ]
        assert sum(first == second for first, second in pairs) >= 0.9 * len(names)


def test_a_typed_spelling_serves_the_same_name_elsewhere(restorer):
    line = "Trần Văn Tuân, TRẦN VĂN TUÂN chuyển tiền"
    assert restorer.restore("Trần Văn Tuân, TRAN VAN TUAN chuyen tien") == line


@pytest.mark.parametrize("field", [None, "name"])
def test_an_accented_name_stays_though_another_is_commoner(fast, field):
    names = [f"Nguyễn Văn {given}" for given in ("Tuân", "Thăng", "Hoan", "Tiên", "Thanh", "Quang")]
    names += ["Nguyễn Thị Ly", "Nguyễn Tuân", "Lê Thị Hoa"]
    restorer = Restorer(fast=fast, field=field)
    assert restorer.restore(names) == names
    assert restorer.restore("Nguyễn Van Duc") == "Nguyễn Văn Đức"


def test_in_a_field_a_name_that_clearly_lacks_marks_is_completed(fast):
    typed = ["Lê Thị Yen", "Nguyễn Van Tung", "Chị Hue", "Nguyễn Van Tuân"]
    completed = ["Lê Thị Yến", "Nguyễn Văn Tùng", "Chị Huệ", "Nguyễn Văn Tuân"]
    assert Restorer(fast=fast, field="name").restore(typed) == completed


def test_english_around_a_name_stays(restorer):
    rng = random.Random(1)
    names = [" ".join(map(rng.choice, (FAMILIES, MIDDLES, GIVEN))) for _ in range(40)]
    alone = restorer.restore(list(map(strip, names)))
    for template in ["Please send it to {} by the end", "Transfer from {} to the shop"]:
        restored = restorer.restore([template.format(strip(name)) for name in names])
        assert sum(map(str.__eq__, restored, map(template.format, alone))) >= 0.95 * len(names)


def test_an_english_word_that_the_list_lacks_does_not_make_its_sentence_vietnamese():
    assert Restorer().restore("Please send the report to Minh Anh").startswith("Please send the report to ")


def test_a_name_follows_its_middle_name(restorer):
    assert restorer.restore(["Ly Thi Dung", "Ly Van Dung"]) == ["Lý Thị Dung", "Lý Văn Dũng"]


def test_one_capitalised_word_may_be_a_family_name(restorer):
    lines = ["Nguyễn", "Võ", "Phạm", "Không", "Cảm ơn"]
    assert restorer.restore(list(map(strip, lines))) == lines


@pytest.mark.parametrize(
    ("field", "lines"),
    [
        ("name", ["võ", "phạm", "thị", "đỗ đức mạnh", "văn tuấn"]),
        ("name", ["Chị Lan", "cô hoa", "BÀ TRẦN THỊ HÀ", "Chú Lê Ngọc Sơn", "Chu Văn An", "Chí Cường"]),
        ("name", ["Bạn Lan", "Chị\xa0Hà", "Lan Nguyễn", "Hùng Trần"]),
        ("address", ["xã sủng máng", "cầu giấy", "hàng mắm"]),
        ("unit", ["đôi", "bộ", "cái", "HỘP", "mét vuông"]),
    ],
)
def test_a_field_says_what_each_line_is(fast, field, lines):
    restorer = pickle.loads(pickle.dumps(Restorer(fast=fast, field=field)))
    assert restorer.restore(list(map(strip, lines))) == lines
    assert restorer.restore("cong ty co phan xuat nhap khau") == "công ty cổ phần xuất nhập khẩu"


def test_what_is_no_name_in_a_field_of_names_is_read_as_text(fast):
    cells = ["Khach le", "Cua hang Minh Anh", "Nha thuoc Hai Yen", "Chi Lan ban ca", "Khong co", "Tien mat"]
    assert Restorer(fast=fast, field="name").restore(cells) == Restorer(fast=fast).restore(cells)


def test_an_unknown_field_lists_the_known_ones():
    with pytest.raises(InputError, match="name, address, unit"):
        Restorer(field="phone")


@pytest.fixture(scope="module", params=[None, "name", "address", "unit"])
def in_field(request):
    return Restorer(fast=True, field=request.param)


PIECES = [
    "Nguyen",
    "NGUYỄN",
    "Thi",
    "van",
    "Dung",
    "Xa",
    "Duong",
    "Hoa",
    "Quang",
    "Ninh",
    "Q1",
    "P",
    "Ha",
    "Nội",
    "doi",
    "2cai",
    "HoChiMinh",
    "12",
]


@given(st.lists(st.sampled_from(PIECES + list("   ,.-'\n\u0301")) | st.just(" ")).map("".join))
def test_any_mixture_only_gains_marks(in_field, text):
    result = in_field.analyze(text, nbest=3)
    assert result.text == in_field.restore(text)
    assert {strip(version) for version, _ in result.alternatives} == {strip(text)}


@pytest.mark.parametrize(
    "line",
    [
        "chuyển khoản-100924",
        "2cái 50nghìn",
        "Q3,TP.HồChíMinh",
        "Số5 Lê Lợi, Q1",
        "nhà số12 đường Láng",
        "giảm lượng khí co2 và so2",
        "TIỀN NHÀ THÁNG5",
        "100924-NGUYỄN VĂN AN",
        "NGUYỄN VĂN HÙNG0912345678 chuyển tiền",
        "tài khoản hung0912345678",
        "MOMO-0912345678-LÊ THỊ HÀ-thanh toán",
        "áo thun giá 150.000đ, máy ảnh 1000D",
        "Hà-Nội-2020",
        "67123456789_Trả nợ tháng 9",
        "O@L_040001_2014123456_Ủng hộ miền Bắc",
        "tệp BC_20240101_ban đã gửi",
        "hẹn lúc 10am, thanh toán qua MoMo",
        *(
            f"sản phẩm {code}"
            for code in ("Su-30", "SAN01", "top-10-mon-ngon", "3fa85f64", "chuyen-khoan-1009")
        ),
    ],
)
def test_words_that_touch_digits_gain_marks_and_codes_do_not(restorer, line):
    assert restorer.restore(strip(line)) == line


@pytest.mark.parametrize("joint", "-.")
@pytest.mark.parametrize("words", ["TRẢ LÃI VAY", "Mua vé máy bay", "Trần Thị Mai", "TIỀN NHÀ THÁNG 5"])
def test_signs_that_stand_for_spaces_are_read_as_spaces(restorer, words, joint):
    line = words.replace(" ", joint)
    assert restorer.restore(strip(line)) == line


def test_a_listed_phrase_wins_across_signs_that_stand_for_spaces(fast):
    for phrase in ("Lê Thị Thụy", "Lê-Thị-Thụy"):
        assert Restorer(fast=fast, phrases=[phrase]).restore("LE-THI-THUY") == "LÊ-THỊ-THỤY"


@pytest.mark.parametrize(
    "kept",
    [
        *("ao01", "co2", "thuy92", "ca123456", "bai1.c", "HoTen", "dbo.NhanVien", "TinhTong(1)", "AO01-DEN"),
        *("ban@localhost", "toi@123", "nguyen.van@may1"),
    ],
)
def test_codes_logins_and_identifiers_stay(restorer, kept):
    assert restorer.restore(f"thong tin {kept}") == f"thông tin {kept}"


@pytest.mark.parametrize(
    "kept", ["BAN0012", "DON0012345678", "DON12345", "TET2025", "59MA-12345", "AO01-DEN-XL"]
)
def test_codes_stay_among_capitals(restorer, kept):
    assert restorer.restore(f"THANH TOAN {kept}") == f"THANH TOÁN {kept}"


def test_a_bare_clause_beside_an_accented_one_is_restored(restorer):
    line = "Sản phẩm này dùng rất tốt và đẹp, {}, tôi sẽ giới thiệu cho nhiều người bạn của mình."
    assert restorer.restore(line.format("giao hang nhanh qua")) == line.format("giao hàng nhanh quá")
    for kept in ("nhanh hay ngon", "made in Viet", "theo Ban Ki Moon"):
        assert restorer.restore(line.format(kept)) == line.format(kept)


def test_a_bare_clause_may_lack_just_one_mark():
    assert Restorer().restore("Thôi để mai tính tiếp, anh met") == "Thôi để mai tính tiếp, anh mệt"


@pytest.mark.parametrize("name", ["NGUYEN DUNG", "TRAN HUNG", "LE THUY"])
def test_a_name_of_two_syllables_has_one_spelling(restorer, name):
    note = restorer.restore(f"MBVCB.123456.{name} chuyen tien.CT tu 012345 {name} toi 098765 LE VAN NAM")
    assert note.count(note.split(".")[2][: len(name)]) == 2


def test_listed_phrases_of_the_same_letters_share_the_confidence(fast):
    result = Restorer(fast=fast, phrases=["Lê Thị Thúy", "Lê Thị Thủy"]).analyze("LE THI THUY", nbest=3)
    assert {text for text, _ in result.alternatives} == {"LÊ THỊ THÚY", "LÊ THỊ THỦY"}
    assert sum(share for _, share in result.alternatives) == pytest.approx(1)
    assert result.syllables[2].confidence == pytest.approx(result.alternatives[0].probability, abs=1e-4)


def test_a_favoured_spelling_gains_just_its_odds(fast):
    def odds_of_ban(favoured):
        engine = bundled_model().engine(fast=fast, favoured=favoured)
        shares = dict(engine.analyse(b"ban", search_options("viterbi", None), 30)[1])
        return shares["bạn".encode()] / shares["bán".encode()]

    # Its chain stands beside the plain arc, and a version has the share of its best path.
    assert odds_of_ban([(1.0, "bạn")]) == pytest.approx(10 * odds_of_ban([]), rel=0.01)


@pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")
def test_an_adapted_restorer_keeps_the_lists_and_other_models_choose_alone(tmp_path):
    text = ["xã dương hòa ở tỉnh quảng ninh", "xã dương hòa , tỉnh quảng ninh"]
    typed = "xa duong hoa, tinh quang ninh"
    assert Restorer(LanguageModel.train(text * 2)).restore(typed) == "xã dương hòa, tỉnh quảng ninh"
    train_restorer(["tôi yêu việt nam"], tmp_path / "mine.lm", fast=True)
    assert Restorer(tmp_path / "mine.lm").restore(typed) == "xã đường hoa, tỉnh quảng ninh"
