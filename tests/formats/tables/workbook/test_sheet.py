"""XlsxWriter writes workbooks as Excel does, and openpyxl and calamine read ours."""

import datetime
import random
import re
import tracemalloc
import zipfile

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from chuviet import ChuvietWarning, InputError
from chuviet.cli._job import Job
from chuviet.formats.tables import _xml_pieces
from chuviet.formats.tables.workbook import _package
from tests.formats.tables.table_editing import capitals, edited

SHEET = "xl/worksheets/sheet1.xml"
pytestmark = pytest.mark.filterwarnings("error::chuviet.ChuvietWarning", "ignore:Sparkline")


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, changes):
    content = parts(path) | changes
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in content.items():
            archive.writestr(name, data)
    return path


def values(path, sheet=0):
    return [list(row) for row in openpyxl.load_workbook(path).worksheets[sheet].values]


@pytest.fixture
def book(tmp_path):
    def book(*tables, **options):
        path = tmp_path / "book.xlsx"
        with xlsxwriter.Workbook(path, {"strings_to_formulas": False, **options}) as workbook:
            for rows in tables:
                sheet = workbook.add_worksheet()
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return path

    return book


@pytest.fixture
def report(tmp_path):
    path = tmp_path / "report.xlsx"
    with xlsxwriter.Workbook(path) as workbook:
        sheet, bold = workbook.add_worksheet("Orders"), workbook.add_format({"bold": True})
        sheet.merge_range("A1:D1", "Text", bold)
        sheet.add_table("A3:D6", {"columns": [{"header": name} for name in ("id", "Text", "day", "length")]})
        sheet.write_column("A4", ["007", "same", 9])
        sheet.write("B4", "same", bold)
        sheet.write_rich_string("B5", "đe\u0323p ", bold, "lam", " nhe")
        sheet.write("B6", 12)
        sheet.write("C4", datetime.date(2025, 1, 31), workbook.add_format({"num_format": "dd/mm/yyyy"}))
        sheet.write_formula("D4", "=LEN(B4)", None, 4)
        sheet.set_column("B:B", 40)
        sheet.write_comment("B4", "note")
        sheet.insert_textbox("H2", "a shape")
        sheet.add_sparkline("A9", {"range": "D4:D6"})
        chart = workbook.add_chart({"type": "bar"})
        chart.add_series({"values": "=Orders!$D$4:$D$6"})
        sheet.insert_chart("H9", chart)
        workbook.add_worksheet("Notes").write("A1", "same")
    return path


def test_only_the_changed_cells_differ(report):
    output = edited(report)
    before, after = parts(report), parts(output)
    assert list(after) == list(before)
    changed = re.compile(rb'<c r="B[45]".*?</c>')
    assert changed.sub(b"", after.pop(SHEET)) == changed.sub(b"", before.pop(SHEET))
    assert after == before
    sheet = openpyxl.load_workbook(output, rich_text=True)["Orders"]
    assert (sheet["B4"].value, sheet["B4"].font.b, sheet["A5"].value) == ("SAME", True, "same")
    assert [str(run) for run in sheet["B5"].value] == ["đE\u0323P ", "LAM", " NHE"]
    assert sheet["B5"].value[1].font.b


@pytest.mark.parametrize(
    "runs",
    [
        ["đẹp ", "lắm", " nhé"],
        ["đẹp ", "l a m", " nhe"],
        ["đẹp__", "lam", "_nhe"],
        ["[PER đẹp] ", "lam", " nhe ."],
        ["ddepj ", "lawms", " nhes"],
    ],
)
def test_each_letter_keeps_its_font(report, runs):
    output = edited(report, answer=lambda text: "".join(runs))
    written = openpyxl.load_workbook(output, rich_text=True).active["B5"].value
    assert [str(run) for run in written] == runs and written[1].font.b


def test_a_cell_that_gains_unicode_letters_loses_an_old_font(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "old.xlsx") as workbook:
        time = workbook.add_format({"font_name": ".VnTime", "bold": True, "align": "center"})
        sheet, helve = workbook.add_worksheet(), workbook.add_format({"font_name": "VNI-Helve"})
        sheet.write_column("A1", ["text", "ha", "x"], time)
        sheet.write_rich_string("A4", "x ", helve, "ha")
    output = edited(path, answer=lambda text: text.replace("ha", "hà"))
    sheet = openpyxl.load_workbook(output, rich_text=True).active
    assert [cell.font.name for cell in sheet["A"]] == [".VnTime", "Times New Roman", ".VnTime", "Calibri"]
    assert (sheet["A2"].font.b, sheet["A2"].alignment.horizontal) == (True, "center")
    assert sheet["A4"].value[1].font.rFont == "Arial"


def test_a_new_column_joins_the_table_and_looks_like_its_source(report):
    output = edited(report, into="Kết quả")
    assert [row[:4] for row in values(output)] == values(report)
    assert [row[4] for row in values(output)] == [None, None, "Kết quả", "SAME", "đE\u0323P LAM NHE", None]
    sheet = openpyxl.load_workbook(output).active
    (table,) = sheet.tables.values()
    assert table.ref == table.autoFilter.ref == "A3:E6"
    assert [(column.id, column.name) for column in table.tableColumns][3:] == [(4, "length"), (5, "Kết quả")]
    assert sheet["E4"].font.b and sheet.column_dimensions["E"].width == sheet.column_dimensions["B"].width
    assert openpyxl.load_workbook(output, read_only=True).active.max_column == 5
    assert pd.read_excel(output, header=2, dtype=str, engine="openpyxl").loc[
        0, ["id", "Kết quả"]
    ].tolist() == ["007", "SAME"]


def test_a_new_column_overwrites_nothing_and_joins_a_filter(book):
    path = book([["text"], ["a"], ["b", None, "note"]])
    assert values(edited(path, into="new")) == [
        ["text", None, None, "new"],
        ["a", None, None, "A"],
        ["b", None, "note", "B"],
    ]
    workbook = openpyxl.load_workbook(book([["text"], ["a"]]))
    workbook.active.auto_filter.ref = "A1:A2"
    workbook.active["B2"].number_format = workbook.active["C2"].number_format = "@"
    workbook.save(path)
    sheet = openpyxl.load_workbook(edited(path, into="new")).active
    assert (sheet.auto_filter.ref, sheet["B2"].value, sheet["B2"].number_format) == ("A1:B2", "A", "@")


@pytest.mark.parametrize("seed", range(10))
def test_random_sheets(book, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(_xml_pieces, "_BLOCK_BYTES", chance.choice([5, 200, 1 << 17]))
    pieces = ["a", "đẹp", "007", " ", "=", "<", "&", "]]>", '"', "\n", "\r", "\x01", "😀", "_x0041_", "</c>"]

    def cell():
        return chance.choice([None, 1.5, True, *["k" + "".join(chance.choices(pieces, k=3))] * 5])

    def read(path):
        return CalamineWorkbook.from_path(str(path)).get_sheet_by_index(0).to_python()

    def answer(text):
        return f" {text}_x0042_ "

    header = chance.sample(["id", "text", "z"], 3)
    path = book([header, *([cell() for _ in header] for _ in range(40))], constant_memory=seed % 2)
    index, (_, *rows) = header.index("text"), read(path)
    results = [capitals(row[index]) if isinstance(row[index], str) else row[index] for row in rows]
    assert read(edited(path, threads=2))[1:] == [
        [*row[:index], result, *row[index + 1 :]] for row, result in zip(rows, results, strict=True)
    ]
    assert read(edited(path, answer=answer, into="new"))[1:] == [
        [*row, answer(row[index]) if row[index] and isinstance(row[index], str) else ""] for row in rows
    ]


def test_text_is_never_a_formula_and_formulas_stay(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "text")
        sheet.write_string("A2", "=sum(1)")
        sheet.write_formula("A3", '="a"', None, "a")
        sheet.write_array_formula("A4:A5", '={"b";"c"}', None, "b")
        sheet.write("A5", "c")
    with pytest.warns(ChuvietWarning, match="formulas stay"):
        sheet = openpyxl.load_workbook(edited(path)).active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=SUM(1)", "s")
    assert (sheet["A3"].value, sheet["A4"].data_type, sheet["A5"].value) == ('="a"', "f", "c")
    assert [row[1] for row in values(edited(path, into="new"))] == ["new", "=SUM(1)", "A", "B", "C"]


def test_excel_is_asked_to_recalculate(book):
    """Like LibreOffice's, this workbook has no calcChain part to show that it has formulas."""
    path, workbook = book([["text"], ["a", "=A2"]], strings_to_formulas=True), "xl/workbook.xml"
    saved = {workbook: parts(path)[workbook].replace(b' fullCalcOnLoad="1"', b"")}
    assert b'fullCalcOnLoad="1"' in parts(edited(repack(path, saved)))[workbook]
    repack(path, {workbook: re.sub(b"<calcPr[^>]*>", b"", saved[workbook])})
    for into in (None, "new"):
        assert b'</sheets><calcPr fullCalcOnLoad="1">' in parts(edited(path, into=into))[workbook]


def test_a_defined_table_ends_where_it_says(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_table("A1:A2", {"columns": [{"header": "text"}], "data": [["a"]]})
        sheet.add_table("A3:A4", {"columns": [{"header": "other"}], "data": [["b"]]})
    assert values(edited(path)) == [["text"], ["A"], ["other"], ["b"]]


def test_other_writers_xml(book):
    sheet = """\ufeff<x:worksheet xmlns:x='http://schemas.openxmlformats.org/spreadsheetml/2006/main'>
      <x:sheetData>
        <x:row><x:c/><x:c t='str'><x:v>text</x:v></x:c></x:row> <!-- <x:row> -->
        <x:row><x:c><x:v>1</x:v></x:c>
          <x:c t='inlineStr'><x:is><x:t><![CDATA[a</x:c>]]></x:t></x:is></x:c ></x:row>
        <x:row/><x:row><x:c/><x:c t='str'><x:v>b</x:v></x:c></x:row>
      </x:sheetData></x:worksheet>"""
    path = repack(book([]), {SHEET: sheet})
    assert [row[1] for row in values(edited(path))] == ["text", "A</X:C>", None, "B"]
    assert [row[2] for row in values(edited(path, into="new"))] == ["new", "A</X:C>", None, "B"]


def test_choosing_a_sheet(book):
    path = book([["id"], [1]], [["text"], ["a"]], [["TEXT"], ["b"]])
    with pytest.raises(InputError, match="'Sheet2', 'Sheet3' have a column 'text'; choose one with --sheet"):
        edited(path)
    output = edited(path, sheet="sheet3")
    assert (values(output, 1)[1], values(output, 2)[1]) == (["a"], ["B"])
    with pytest.raises(InputError, match="the sheets are 'Sheet1', 'Sheet2', 'Sheet3'"):
        edited(path, sheet="x")
    with pytest.raises(InputError, match="the columns are 'id', 'text'"):
        edited(path, "x")


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (b"<worksheet><row>", "damaged XML"),
        (b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet/>', "DOCTYPE"),
        ("<worksheet/>".encode("utf-16"), "not UTF-8"),
        (b'<worksheet><row><c t="s"><v>9</v></c></row></worksheet>', "no shared string 9"),
        (b'<worksheet><row r="x"/></worksheet>', "not a whole number"),
    ],
)
def test_a_damaged_sheet(book, sheet, message):
    with pytest.raises(InputError, match=message):
        edited(repack(book([["text"]]), {SHEET: sheet}))


def test_other_formats_and_limits(book, tmp_path, monkeypatch):
    for content, message in (
        (b"\xd0\xcf\x11\xe0", "old .xls"),
        (b"a,b", "not XLSX"),
        (b"PK\3\4", "cut short"),
    ):
        (tmp_path / "other.xlsx").write_bytes(content)
        with pytest.raises(InputError, match=message):
            edited(tmp_path / "other.xlsx")
    path = book([["text"], ["a"]])
    with pytest.raises(InputError, match="A2: the result is longer"):
        edited(path, answer=lambda text: "😀" * 16384)
    monkeypatch.setattr(_xml_pieces, "MAX_ELEMENT_BYTES", 10)
    with pytest.raises(InputError, match="limit of 16 MiB"):
        edited(path)
    monkeypatch.setattr(_package, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="limit of 4 GiB"):
        edited(path)


@pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")
def test_any_damage_gives_an_error_or_a_workbook(report):
    chance, whole, content, refused = random.Random(0), report.read_bytes(), parts(report), 0
    for trial in range(120):
        name = chance.choice([SHEET, SHEET, "xl/tables/table1.xml", "xl/workbook.xml", "_rels/.rels"])
        data = bytearray(whole if trial % 2 else content[name])
        data[-chance.randrange(1, min(len(data), 1500))] = chance.choice(b"09AZaz \xff")
        report.write_bytes(data if trial % 2 else whole)
        if not trial % 2:
            repack(report, {name: bytes(data)})
        try:
            assert zipfile.is_zipfile(edited(report, into=chance.choice([None, "new"])))
        except InputError:
            refused += 1
    assert refused


def test_the_word_as_data_on_an_earlier_sheet_is_no_header(book):
    notes = [["id", "kind"], ["a", "text"], ["b", "c"]]
    output = edited(book(notes, [["id", "text"], ["a", "b"]]))
    assert (values(output, 0), values(output, 1)[1]) == (notes, ["a", "B"])


def test_a_second_header_is_known_by_its_style_or_its_defined_table(tmp_path):
    for defined in (False, True):
        with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as workbook:
            sheet, bold = workbook.add_worksheet(), workbook.add_format({"bold": not defined})
            for row, cells in {0: ["id", "text"], 1: ["a", "b"], 3: ["mon", "loai"], 4: ["c", "d"]}.items():
                sheet.write_row(row, 0, cells, bold if row in (0, 3) else None)
            if defined:
                sheet.add_table("A4:B5")
        with pytest.raises(InputError, match="row 4: a second header"):
            edited(path)


def test_a_merged_header_is_refused_only_over_sub_columns(tmp_path):
    def merged(under):
        with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as workbook:
            sheet = workbook.add_worksheet()
            sheet.merge_range("A1:B1", "text")
            sheet.write_row("A2", under)
            sheet.write_row("A3", ["a", "b"])
        return path

    with pytest.raises(InputError, match="over the columns 'xa', 'tinh'"):
        edited(merged(["xa", "tinh"]))
    assert values(edited(merged(["xa", "tinh"]), "tinh"))[1:] == [["xa", "tinh"], ["a", "B"]]
    assert values(edited(merged(["c"])))[1:] == [["C", None], ["A", "b"]]


@pytest.mark.parametrize("writer", ["openpyxl", "xlsxwriter"])
def test_a_formula_with_no_saved_result_is_refused(book, writer):
    path = book([["text"], ["a"], ["=A2"]], strings_to_formulas=True)
    if writer == "openpyxl":
        openpyxl.load_workbook(path).save(path)
    with pytest.raises(InputError, match="A3: the formula has no saved result"):
        edited(path, into="new")


def test_a_new_column_is_visible_and_its_filter_has_one_range(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as workbook:
        sheet = workbook.add_worksheet("An's")
        sheet.write_column("A1", ["text", "a"])
        sheet.write("B1", "z")
        sheet.autofilter("A1:B2")
        sheet.set_column("B:XFD", None, None, {"hidden": True})
    output = edited(path, into="new")
    sheet = openpyxl.load_workbook(output).active
    hidden = [(each.min, each.max) for each in sheet.column_dimensions.values() if each.hidden]
    assert (hidden, sheet["C2"].value, sheet.auto_filter.ref) == ([(2, 2), (4, 16384)], "A", "A1:C2")
    assert b"'An''s'!$A$1:$C$2<" in parts(output)["xl/workbook.xml"]


def test_a_totals_row_is_no_data(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as workbook:
        table = {"columns": [{"header": "text", "total_string": "tong"}], "data": [["a"]], "total_row": True}
        workbook.add_worksheet().add_table("A1:A3", table)
    assert values(edited(path)) == [["text"], ["A"], ["tong"]]
    output = edited(path, into="new")
    (table,) = openpyxl.load_workbook(output).active.tables.values()
    assert (values(output)[2], table.ref, table.autoFilter.ref) == (["tong", None], "A1:B3", "A1:B2")


def test_an_old_workbook_gets_one_remedy(tmp_path):
    (old := tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(InputError, match=r"save it as \.xlsx"):
        Job(None, old, tmp_path / "new.xlsx", ["text"]).run(bytes.upper)


def test_rich_text_and_an_endless_row_cost_little_memory(book, monkeypatch):
    endless = repack(book([]), {SHEET: b"<worksheet><row>" + b"<c/>" * (1 << 20)})
    with pytest.raises(InputError, match="limit of 131,072 parts"):
        edited(endless)
    path, shared = book([["text"]]), "xl/sharedStrings.xml"
    rich = b'<si><r><rPr><b/><sz val="11"/><rFont val="Calibri"/></rPr><t>ab</t></r></si>' * 4000
    repack(path, {shared: parts(path)[shared].replace(b"</sst>", rich + b"</sst>")})
    monkeypatch.setattr(_xml_pieces, "_BLOCK_BYTES", 2000)
    monkeypatch.setattr(_xml_pieces, "_LONG_BLOCK_BYTES", 2000)
    tracemalloc.start()
    with pytest.warns(ChuvietWarning, match="holds no text"):
        edited(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 9 * len(rich)
