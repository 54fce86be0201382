import shutil
import subprocess
import unicodedata

import pytest

from benchmarks.old_fonts import TCVN3, WRITERS, tcvn3, viqr
from chuviet import InputError, normalize
from tests.text.samples import SENTENCES, SYLLABLES


@pytest.mark.parametrize(
    ("font", "typed", "meant"),
    [
        ("vni", "Coäng hoøa xaõ hoäi", "Cộng hòa xã hội"),
        ("vni", "COÄNG HOØA XAÕ HOÄI, café ôû München", "CỘNG HÒA XÃ HỘI, café ở München"),
        ("vni", "CoängHoøaXaõHoäiChuûNghóaVieätNam", "CộngHòaXãHộiChủNghĩaViệtNam"),
        ("tcvn3", "Céng hßa x· héi", "Cộng hòa xã hội"),
        ("tcvn3", "®Êt n\xadíc, 5.000®", "đất nước, 5.000đ"),
        ("tcvn3", "®Êt n-íc nh- x-a, n\u2212íc v\u03bc ®îc", "đất nước như xưa, nước và được"),
        ("tcvn3", "- Hµ Néi-HuÕ, TP-HCM, T-34", "- Hà Nội-Huế, TP-HCM, T-34"),
        ("tcvn3", "CéNG HßA X· HéI, §µ N½NG", "CỘNG HÒA XÃ HỘI, ĐÀ NẴNG"),
        ("tcvn3", "Hµ lµm ë UBND x· ¸nh S¸ng", "Hà làm ở UBND xã ánh Sáng"),
        ("viqr", "Vie^.t Nam dda^'t nu+o+'c", "Việt Nam đất nước"),
        ("viqr", "Anh ddi dda^u? To^i ve^` Ha` No^.i.Mai ddi...", "Anh đi đâu? Tôi về Hà Nội.Mai đi..."),
        ("viqr", r"Anh ddi\. Chi. Thi. ddi\? d\d", "Anh đi. Chị Thị đi? dd"),
        ("viqr", "Ba('c Ka.n, Kro^ng, HDDND, Ddo^ng", "Bắc Kạn, Krông, HĐND, Đông"),
        ("viqr", "I'm sure he's at nha.vn, ho.c@vi.du or http://a.b/ho.c", None),
    ],
)
def test_conversion(font, typed, meant):
    assert normalize(typed, legacy=font) == (meant or typed)


@pytest.mark.parametrize("case", [str.lower, str.upper])
@pytest.mark.parametrize("font", WRITERS)
def test_every_letter_comes_back(font, case):
    text = case(" ".join(SYLLABLES))
    found = normalize(WRITERS[font](text), legacy=font)
    assert found == text or (font == "tcvn3" and found.upper() == text)
    assert {letter for letter in TCVN3 if letter.islower()} <= set(text.lower())


@pytest.mark.parametrize("between", [" ", "\n"])
@pytest.mark.parametrize("font", WRITERS)
def test_a_letter_alone_comes_back(font, between):
    text = between.join(letter for letter in TCVN3 if letter.islower())
    assert normalize(WRITERS[font](text), legacy=font) == text


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("font", WRITERS)
def test_sentences_come_back(font, form):
    text = "\r\n".join(SENTENCES)
    assert normalize(unicodedata.normalize(form, WRITERS[font](text)), legacy=font) == text


@pytest.mark.skipif(not shutil.which("iconv"), reason="needs iconv")
def test_the_tcvn3_table_is_that_of_iconv():
    typed = " ".join(TCVN3.values())
    peer = subprocess.run(
        ["iconv", "-f", "TCVN", "-t", "UTF-8"], input=f"{typed}\n".encode("latin-1"), capture_output=True
    )
    if peer.returncode:
        pytest.skip("this iconv lacks TCVN 5712")
    assert peer.stdout.decode().split() == list(TCVN3)
    assert normalize("x".join(TCVN3.values()), legacy="tcvn3") == "x".join(TCVN3)


@pytest.mark.parametrize("font", WRITERS)
def test_converting_twice_changes_nothing_more(font):
    text = "\n".join([*SENTENCES, "Thanh Hóa", "Lê Lai", "tôi đi."])
    assert normalize(text, legacy=font) == text


def test_a_line_that_reads_either_way_follows_the_lines_before_it():
    assert normalize("cã", legacy="tcvn3") == "có"
    assert normalize("ViÖt Nam\nNguyễn\nNguyÔn\ncã", legacy="tcvn3") == "Việt Nam\nNguyễn\nNguyễn\ncó"


def test_only_the_old_part_of_a_mixed_line_is_converted():
    assert normalize(f"Họ tên có: {tcvn3('Nguyễn Tú Đức')}", legacy="tcvn3") == "Họ tên có: Nguyễn Tú Đức"
    assert normalize(f"Họ tên: {viqr('Nguyễn Văn Đức')}", legacy="viqr") == "Họ tên: Nguyễn Văn Đức"


def test_an_unknown_font_is_refused():
    with pytest.raises(InputError, match="'tcvn3', 'vni' or 'viqr'"):
        normalize("a", legacy="abc")
