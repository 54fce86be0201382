import html
import re
import subprocess
import sys
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, settings, strategies as st

from benchmarks.old_fonts import WRITERS, misread, tcvn3, vni
from chuviet.tasks._edits import Edit, apply_edits
from chuviet.tasks.repairer._encoding import encoding_edits
from tests.text.samples import SENTENCES

LINES = [
    *SENTENCES,
    "Hàng này là của bà và mẹ",
    "“Đẹp quá” – cô ấy nói… 😀",
    "TRƯỜNG ĐẠI HỌC ĐÀ LẠT, CẦN THƠ",
]


def mended(text):
    return apply_edits(text, encoding_edits(text))


def with_entities(text):
    return text.translate({c: f"&{name};" for c, name in html.entities.codepoint2name.items() if c > 127})


DAMAGE = {
    **{
        page: lambda text, page=page: misread(text, page)
        for page in ("cp1252", "latin-1", "cp1258", "mac_roman", "cp437")
    },
    "twice": lambda text: misread(misread(text)),
    "plain spaces": lambda text: misread(text).replace("\xa0", " "),
    "single spaces": lambda text: re.sub("[ \xa0]+", " ", misread(text)),
    "named entities": with_entities,
    "numbered entities": lambda text: text.encode("ascii", "xmlcharrefreplace").decode(),
    "escaped twice": lambda text: with_entities(text).replace("&", "&amp;"),
    "misread, then escaped": lambda text: with_entities(misread(text)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_undone(damage):
    assert [mended(DAMAGE[damage](line)) for line in LINES] == LINES


@pytest.mark.parametrize(
    "wrapped", [str, with_entities, misread, lambda text: unicodedata.normalize("NFD", text)]
)
@pytest.mark.parametrize("font", WRITERS)
def test_each_line_shows_its_own_font(font, wrapped):
    text = "\r\n".join(part for line in SENTENCES for part in (wrapped(WRITERS[font](line)), "có khi", line))
    expected = "\r\n".join(part for line in SENTENCES for part in (line, "có khi", line))
    assert unicodedata.normalize("NFC", mended(text)) == expected


def test_edits_are_as_small_as_the_damage():
    assert encoding_edits("Viá»‡t Nam") == [Edit(2, 5, "ệ")]
    assert encoding_edits("😀 Xin ch&agrave;o") == [Edit(8, 16, "à")]
    assert encoding_edits("a\nCoäng hoøa") == [Edit(3, 5, "ộ"), Edit(9, 11, "ò")]


def test_only_the_damaged_part_of_a_mixed_line_changes():
    assert mended(f"Họ tên có {tcvn3('Nguyễn Văn Đức')} có") == "Họ tên có Nguyễn Văn Đức có"
    assert mended(f"Địa chỉ: {vni('Đường Trần Phú')}") == "Địa chỉ: Đường Trần Phú"
    assert mended("ĐÃ BÁN cho Nguyá»…n, ĐÃ… xong") == "ĐÃ BÁN cho Nguyễn, ĐÃ… xong"


def test_a_lost_byte_comes_back_only_if_one_letter_fits():
    assert mended("Đường chính".encode().decode("cp1252", "ignore").replace("\xad", "")) == "Đường chính"
    assert mended("người về".encode().decode("cp1252", "replace")) == "người vá»\ufffd"


@pytest.mark.parametrize(
    "line",
    [
        *LINES,
        "Chúng töi khöng nhận hồ sơ của öng",
        "Sinh nãm 1990",
        "Dùng tôt, môt cái thùng",
        "Êy nha",
        "Thanh Hóa, Khánh Hòa",
        "ĐÃ BÁN HẾT, MÃ 12",
        "«HOÀ» là… ĐÃ…”",
        "CÔ\xadNG TY",
        "dài 5 µm, 2 × 4, ½ giá, Nike® © 2020",
        "Björk såg än en gång på München",
        "Le garçon a été reçu à Noël",
        "I'm sure he's ok, x^2 + a+b, nhe^^ di nha~",
        "ban di khong?toi di.anh o nha",
        "R&D; AT&T; https://a.vn/?x=1&amp;y=2&copy;",
        "a&#10;b&#9;c&#xD800;",
    ],
)
def test_sound_lines_stay(line):
    assert encoding_edits(line) == []


@pytest.mark.parametrize(
    "markup",
    ["<p>1 &lt; 2 &amp; 3 &#62; 2</p>", "<a title='&quot;&#39;'>", "&lt;script&gt;", "&amp;lt;/b&#x3E;"],
)
def test_escaped_text_never_becomes_markup(markup):
    assert mended(f"{markup} ch&agrave;o Viá»‡t") == f"{markup} chào Việt"


def test_escapes_are_decoded_where_there_are_no_tags():
    assert mended("&quot;A &amp; B&quot; &lt;3") == '"A & B" <3'


def test_sound_lines_and_old_fonts_do_not_import_ftfy():
    code = (
        "import sys; from chuviet.tasks.repairer._encoding import encoding_edits as edits\n"
        "assert not edits('Vi\\u1ec7t & Nam') and edits('Vie\\xe4t Nam') and 'ftfy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


PIECES = [
    *"aon \n\r-.?^'\\\xa0\xad\ud800Ãá»Äö®äÖ\ufffd",
    "&amp;",
    "&Atilde;",
    "&#161;",
    "Viá»‡t",
    "ViÖt",
    "Vie^.t",
    "ệ",
]


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_ordered_edits_that_keep_its_lines(text):
    edits = encoding_edits(text)
    assert all(0 <= start < end <= len(text) and new != text[start:end] for start, end, new in edits)
    assert all(one.end <= other.start for one, other in pairwise(edits))
    assert re.findall("[\r\n]", apply_edits(text, edits)) == re.findall("[\r\n]", text)


@pytest.mark.parametrize("unit", ["a.", "a^", "Ã¡", "&amp;", "Ö", "1_", "a\\", "t-"])
def test_a_long_repetition_is_read_to_its_end(unit):
    assert mended(f"{unit * 10_000} ch&agrave;o Viá»‡t ViÖt").endswith(("chào Việt ViÖt", "chào Việt Việt"))
