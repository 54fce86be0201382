"""Documents and workbooks in the fonts from before Unicode, often beside text in Unicode."""

import re
from pathlib import Path

import openpyxl
import pytest
import xlsxwriter

from chuviet import InputError
from tests.formats.documents.word_files import docx, paragraph, parts_of, run
from tests.manual import output_of

TCVN3, VNI, UNICODE = "Céng hßa x· héi", "Coäng hoøa xaõ hoäi", "Cộng hòa xã hội"
EITHER = "Tôi có cá"  # as TCVN3, it would be "Tụi cú cỏ"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(suffix, *texts):
    """Each is a font and its text. The result is the options that edit the file in place."""
    if suffix == "docx":
        runs = (run(text, f'<w:rFonts w:hAnsi="{font}"/>') for font, text in texts)
        Path("a.docx").write_bytes(docx("".join(map(paragraph, runs))))
        return "-i a.docx -o a.docx"
    with xlsxwriter.Workbook("a.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for row, (font, text) in enumerate([("Arial", "text"), *texts]):
            sheet.write(row, 0, text, workbook.add_format({"font_name": font}))
    return "-i a.xlsx -o a.xlsx --column text"


def saved(suffix):
    if suffix == "docx":
        body = parts_of(Path("a.docx").read_bytes())["word/document.xml"]
        return re.findall('hAnsi="(.*?)".*?preserve">(.*?)<', body)
    return [(cell.font.name, cell.value) for cell in openpyxl.load_workbook("a.xlsx").active["A"][1:]]


office = pytest.mark.parametrize("suffix", ["docx", "xlsx"])


@office
def test_legacy_converts_only_the_text_in_its_fonts(suffix):
    options = save(
        suffix, (".VnTime", "Tªn"), ("Arial", EITHER), ("VNI-Times", VNI), ("Arial", TCVN3), ("Arial", "hoà")
    )
    output_of(f"chuviet normalize --legacy tcvn3 {options}")
    assert saved(suffix) == [
        ("Times New Roman", "Tên"), ("Arial", EITHER), ("VNI-Times", VNI), ("Arial", UNICODE),
        ("Arial", "hòa"),
    ]  # fmt: skip


@office
def test_legacy_converts_all_of_a_file_that_has_lost_its_fonts(suffix):
    output_of(f"chuviet normalize --legacy tcvn3 {save(suffix, ('Arial', 'Cã'))}")
    assert saved(suffix) == [("Arial", "Có")]


@office
@pytest.mark.parametrize("command", ["strip", "repair --fast --only marks", "restore --fast"])
def test_old_text_is_refused_until_it_is_converted(suffix, command):
    old = [(".VnTime", "H¹nh phóc, ViÖt Nam, toi di hoc"), ("VNI-Times", VNI), ("Arial", EITHER)]
    options = save(suffix, *old)
    with pytest.raises(InputError, match=r"(paragraph 1|A2): .*repair --only encoding"):
        output_of(f"chuviet {command} {options}")
    assert saved(suffix) == old
    output_of(f"chuviet repair --fast --only encoding {options}")
    assert [text for _, text in saved(suffix)] == ["Hạnh phúc, Việt Nam, toi di hoc", UNICODE, EITHER]
    output_of(f"chuviet {command} {options}")


@office
def test_unicode_that_was_typed_in_an_old_font_is_read(suffix):
    output_of(f"chuviet strip {save(suffix, ('.VnTime', UNICODE))}")
    assert saved(suffix) == [(".VnTime", "Cong hoa xa hoi")]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize(
    ("name", "frame"),
    [
        ("a.html", "<p id=é>{}"),
        ("a.md", "`é` *{}*"),
        ("a.json", '{{"é": "{}"}}'),
        ("a.vtt", "é\n0:1 --> 0:2\n{}"),
    ],
)
def test_legacy_in_the_other_documents(name, frame, encoding):
    Path(name).write_text(frame.format(TCVN3), encoding)
    assert output_of(f"chuviet normalize --legacy tcvn3 -i {name}") == frame.format(UNICODE)
