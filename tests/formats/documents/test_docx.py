import random

import pytest

from chuviet import InputError
from chuviet.formats.documents import _docx
from tests.formats.documents.document_editing import edited, read, replacing, texts
from tests.formats.documents.word_files import docx, packed, paragraph, parts_of, run


def field(step):
    return f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>'


def test_every_part_is_read_across_its_runs():
    box = f"<w:r><w:pict><w:txbxContent>{paragraph('hop')}</w:txbxContent></w:pict></w:r>"
    body = paragraph("h", "oc si", "<w:proofErr/>", "nh &amp;", box, "gioi")
    source = docx(
        f"{body}<w:p/><w:tbl><w:tr><w:tc>{paragraph('o')}</w:tc></w:tr></w:tbl>",
        **{part: paragraph(part) for part in ("header", "footnotes", "comments", "settings")},
    )
    assert read(source, "docx") == [
        ("paragraph 2", "hop"),
        ("paragraph 1", "hoc sinh & gioi"),
        ("paragraph 4", "o"),
        *((f"{part}, paragraph 1", part) for part in ("header", "footnotes", "comments")),
    ]


@pytest.mark.parametrize(
    ("middle", "expected"),
    [
        (
            field("begin") + "<w:r><w:instrText>REF ten</w:instrText></w:r>" + run("ten")
            + field("separate") + run(" b ") + field("end"),
            "a b c",
        ),
        (f"<w:del><w:r><w:delText>ten</w:delText></w:r></w:del><w:ins>{run('b')}</w:ins>", "abc"),
        (f"<w:moveFrom>{run('ten')}</w:moveFrom>", "ac"),
        (run("ten", '<w:rStyle w:val="Tok"/>'), "a\ufffcc"),
        ("<w:r><w:tab/><w:t/><w:br/><w:noBreakHyphen/></w:r>", "a\t\n-c"),
        (run("1 ", '<w:vertAlign w:val="superscript"/>'), "a 1 c"),
    ],
    ids=["field", "tracked", "moved", "code", "signs", "raised"],
)  # fmt: skip
def test_what_is_prose(middle, expected):
    styles = (
        '<w:style w:styleId="Ma"><w:name w:val="Verbatim Char"/></w:style>'
        '<w:style w:styleId="Tok"><w:name w:val="Tok"/><w:basedOn w:val="Ma"/></w:style>'
    )
    found = texts(docx(paragraph("a", middle, "c"), styles=styles), "docx")
    assert " ".join(found).split() == expected.split()


def test_each_letter_keeps_its_run_and_all_else_is_copied():
    result = edited(
        docx(paragraph("t", "e", "n ko"), settings="ten"), "docx", replacing(ten="tên", ko="không")
    )
    assert parts_of(result) == parts_of(docx(paragraph("t", "ê", "n không"), settings="ten"))


def test_a_new_space_at_the_edge_of_a_run_is_kept():
    source = docx(paragraph("<w:r><w:t>cam</w:t></w:r>", "<w:r><w:t>on</w:t></w:r>"))
    result = parts_of(edited(source, "docx", replacing(camon="cảm ơn")))["word/document.xml"]
    assert '<w:t xml:space="preserve">cảm </w:t></w:r><w:r><w:t>ơn</w:t>' in result


def test_preformatted_text_is_code_only_among_other_text():
    styles = '<w:style w:styleId="Pre"><w:name w:val="Preformatted Text"/></w:style>'
    preformatted = paragraph('<w:pPr><w:pStyle w:val="Pre"/></w:pPr>', "ten")
    assert texts(docx(preformatted, styles=styles), "docx") == ["ten"]
    assert texts(docx(preformatted + paragraph("a"), styles=styles), "docx") == ["\ufffc", "a"]


TIMES = '<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>'


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", f"<w:rPr>{TIMES}</w:rPr>"),
        ("<w:rPr/>", f"<w:rPr>{TIMES}</w:rPr>"),
        ('<w:rPr><w:rStyle w:val="x"/><w:b/></w:rPr>', f'<w:rPr><w:rStyle w:val="x"/>{TIMES}<w:b/></w:rPr>'),
        ('<w:rPr><w:rFonts w:hAnsi=".VnTimeH"/></w:rPr>', f"<w:rPr>{TIMES}<w:caps/></w:rPr>"),
        ('<w:rPr><w:rFonts w:hAnsi="Tahoma"/></w:rPr>',) * 2,
    ],
)
def test_a_run_that_gains_unicode_letters_loses_its_old_font(old, new):
    styles = (
        '<w:style w:styleId="Base"><w:rPr><w:rFonts w:hAnsi="VNI-Times"/></w:rPr></w:style>'
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:basedOn w:val="Base"/></w:style>'
    )
    source = docx(paragraph("a ", f"<w:r>{old}<w:t>teân</w:t></w:r>"), styles=styles)
    expected = docx(paragraph("a ", f"<w:r>{new}<w:t>tên</w:t></w:r>"), styles=styles)
    assert parts_of(edited(source, "docx", replacing(teân="tên"))) == parts_of(expected)


def changed(old, new):
    return packed({name: xml.replace(old, new) for name, xml in parts_of(docx(paragraph("a"))).items()})


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(600), "has a password, or is in the old .doc format"),
        (b"plain", "is not DOCX"),
        (b"", "is not DOCX"),
        (packed({"xl/workbook.xml": ""}), "not a Word document"),
        (docx("")[:-30], "damaged or cut short"),
        (changed("</w:p>", ""), "part 'word/document.xml': damaged XML: mismatched tag: line 2"),
        (changed("\r\n", "<!DOCTYPE a>"), "DOCTYPE"),
        (changed('"1.0"', '"1.0" encoding="cp1258"'), "not UTF-8"),
        (docx("<w:sdt>" * 1000 + "</w:sdt>" * 1000), "limit of 1,000 levels"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        texts(source, "docx")


@pytest.mark.parametrize("limit", ["MAX_XML_BYTES", "MAX_UNPACKED_BYTES"])
def test_a_huge_file_is_refused(limit, monkeypatch):
    monkeypatch.setattr(_docx, limit, 1000)
    with pytest.raises(InputError, match="larger than the limit"):
        texts(docx(paragraph("a" * 1000)), "docx")


def test_damage_anywhere_is_refused_or_harmless():
    source, chance, refused = docx(paragraph("ten")), random.Random(0), 0
    for _ in range(300):
        damaged = bytearray(source)
        damaged[chance.randrange(len(source))] ^= 1 << chance.randrange(8)
        try:
            assert texts(bytes(damaged), "docx") == ["ten"]
        except InputError:
            refused += 1
    assert refused > 100


@pytest.mark.parametrize("font", ["Symbol", "Wingdings 2"])
def test_a_symbol_is_no_word(font):
    source = docx(paragraph("goc ", run("a", f'<w:rFonts w:hAnsi="{font}"/>')))
    assert texts(source, "docx") == ["goc \ufffc"]
