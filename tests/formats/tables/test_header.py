"""Each table is tried as CSV and as a workbook. A cell that should change is written in capitals."""

import csv

import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from chuviet import InputError
from chuviet.formats import _file_job
from tests.formats.tables.table_editing import edited


@pytest.fixture(params=["csv", "xlsx"])
def edit(request, tmp_path):
    def edit(table, column):
        path, rows = tmp_path / f"table.{request.param}", [line.split(",") for line in table.split("\n")]
        if request.param == "csv":
            path.write_text(table + "\n", encoding="utf-8")
            with edited(path, column).open(encoding="utf-8", newline="") as file:
                return trimmed(csv.reader(file))
        with xlsxwriter.Workbook(path) as workbook:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        return trimmed(
            CalamineWorkbook.from_path(str(edited(path, column))).get_sheet_by_index(0).to_python()
        )

    return edit


def trimmed(rows):
    return [",".join(row).rstrip(",") for row in rows]


STATEMENT = "ngay,noi dung,so tien\n01/02/2025,CHUYEN TIEN,500\n02/02/2025,RUT TIEN,70"


@pytest.mark.parametrize(
    "expected",
    [
        "noi dung,sao ke thang 1\nchu tai khoan,le van an\n\n" + STATEMENT,
        "ngan hang,abc\nnoi dung,sao ke\nso tai khoan,0123\n" + STATEMENT,
        "khach hang,an,noi dung,sao ke\nso tai khoan,0123,loai tien,vnd\n\n" + STATEMENT,
        "so tai khoan,0123,noi dung,sao ke\nchi nhanh,ha noi\n" + STATEMENT,
        "noi dung\nsao ke thang 1\n\n" + STATEMENT,
        "noi dung,sao ke\nngay,noi dung\n01/02/2025,RUT TIEN",
        "bao cao,,,don vi: trieu\nten,noi dung,2023,2024\nan,HA NOI,1,2",
        "bao cao,,,don vi: trieu\nten,noi dung,1,2\nan,HA NOI,1,2",
        # Empty rows end nothing, and a value may be the column's name.
        STATEMENT + "\n\n,,\n03/02/2025,NOI DUNG,5\n\nchua ro,TRA LAI,5\n,TONG CONG,580",
        "ten,noi dung\nan,MUA SACH\nbinh,NOI DUNG\n\nchi,TRA TIEN\n\ndung,VAY TIEN",
        "ten,noi dung,tien\n\nan,MUA,5\n\nbinh,BAN,khong\n\nchi,VAY,6",
        STATEMENT + "\n\nnguoi lap bieu,,ke toan\nky ten,,ky ten",
    ],
)
def test_only_the_cells_under_the_real_header_change(edit, expected):
    assert edit(expected.lower(), "noi dung") == [line.rstrip(",") for line in expected.split("\n")]


@pytest.mark.parametrize("rows", [1, 1200])
@pytest.mark.parametrize(
    ("gap", "second"),
    [
        ("", "ma,text,gia\nx,b,y"),
        ("\n", "ten,text\nx,b"),
        (",,\nbang 2,,\n\n", "stt,san pham,so luong\n1,b,6"),
        ("\n", "stt,hang,text,gia\n1,b,c,6"),
    ],
)
def test_a_second_table_is_refused_at_its_header(edit, monkeypatch, rows, gap, second):
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", 500)
    first = "ma,text,gia\n" + "1,ha noi,5\n" * rows + gap
    with pytest.raises(InputError, match=rf"(line|row) {first.count(chr(10)) + 1}: .*a second header"):
        edit(first + second, "text")


def test_a_name_over_sub_columns_is_refused_with_theirs(edit):
    table = "ten,dia chi,,sdt\n,xa,tinh,\nan,b,c,1"
    with pytest.raises(InputError, match="over the columns 'xa', 'tinh'"):
        edit(table, "dia chi")
    assert edit(table, "tinh")[1:] == [",xa,tinh", "an,b,C,1"]


@pytest.mark.parametrize(
    ("header", "asked"),
    [("địa chỉ", "dia chi"), ("Hoá đơn", "Hóa đơn"), ("Thuý", "thúy"), ("dia chi", "Địa chỉ")],
)
def test_a_name_is_found_however_its_marks_are_typed(edit, header, asked):
    assert edit(f"id,{header}\n1,a", asked)[1] == "1,A"


def test_a_name_must_fit_only_one_column(edit):
    assert edit("bàn,ban\na,b", "ban")[1] == "a,B"
    with pytest.raises(InputError, match=r"could be 'bàn' .*'bán'"):
        edit("bàn,bán\na,b", "ban")
    with pytest.raises(InputError, match="no column is named 'bạn'"):
        edit("bàn,bán\na,b", "bạn")
