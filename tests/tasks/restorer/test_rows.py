"""What headers say, and columns that are read together. The reference is the same text in one cell."""

import csv
import io
import json
import re
from pathlib import Path

import openpyxl
import pytest

from chuviet import InputError, Restorer, restore_file, strip
from chuviet.tasks.restorer._headers import role_of

LABELLED = (Path(__file__).parents[2] / "accuracy" / "text" / "names.txt").read_text("utf-8")
NAMES = [name.split("_") for name in re.findall(r"\[PER (\w+_\w+)\]", strip(LABELLED))]
PARTS = [[words[0], " ".join(words[1:-1]), words[-1]] for words in NAMES]
AS_NAMES = Restorer(fast=True, field="name")


@pytest.fixture
def restored(tmp_path):
    def restored(header, rows, **options):
        with (path := tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        restore_file(path, path := path.with_stem("restored"), **{"column": header, "fast": True} | options)
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))[1:]

    return restored


def joined(rows):
    return [" ".join(filter(None, row)) for row in rows]


@pytest.mark.parametrize(
    ("field", "headers"),
    [
        ("name", "Họ và tên|HO TEN|ho_ten|HoTen|Họ & tên (*)|Tên khách hàng|ten_kh|Full Name|customerName"),
        ("name", "Họ|Họ đệm|Tên lót|last_name|First Name|Customer's surname|Họ tên người nhận"),
        ("address", "Địa chỉ|diachi|Địa chỉ giao hàng|Shipping Address|address_line_1|Quê quán"),
        ("address", "Phường/Xã|quan_huyen|Tỉnh/Thành phố|Tên đường|Tỉnh (mới)|City|province_name"),
        ("address", "Phường/Xã/Đặc khu|Số nhà, tên đường|HKTT"),
        ("unit", "ĐVT|don vi tinh|UoM|Unit of Measure"),
        (None, "Hộ|Quán|Tình|tinh trang|ho so|Tên sản phẩm|product name|Địa chỉ email|ip_address|ma tinh|"),
        (None, "phuong thuc|Đường dẫn|unit price|username|ghi chú|" + "khach" * 10_000),
    ],
    ids=range(8),
)
def test_what_a_header_says(field, headers):
    roles = {header[:30]: role_of(header) for header in headers.split("|")}
    assert {header: role and role.sure and role.field for header, role in roles.items()} == dict.fromkeys(
        roles, field
    )


@pytest.mark.parametrize("fast", [True, False])
def test_names_and_units(restored, fast):
    names = restored(["ho", "dem", "ten"], [["Nguyen", "Van", "Duc"], ["Vo", "Thi", "Ha"]], fast=fast)
    assert names == [["Nguyễn", "Văn", "Đức"], ["Võ", "Thị", "Hà"]]
    assert restored(["ho", "ten"], [["Chu", "Minh"], ["Chi Lan", ""]], fast=fast) == [
        ["Chu", "Minh"],
        ["Chị Lan", ""],
    ]
    goods = restored(["ten", "dvt"], [["Gang tay", "doi"], ["Dung cu", "bo"]], fast=fast)
    assert goods == [["Găng tay", "đôi"], ["Dụng cụ", "bộ"]]


@pytest.mark.parametrize(
    ("header", "order", "options"),
    [
        (["Họ", "Tên đệm", "Tên"], (0, 1, 2), {}),
        (["first_name", "middle_name", "last_name"], (2, 1, 0), {}),
        (["first_name", "middle_name", "last_name"], (0, 1, 2), {}),
        (["c", "a", "b"], (2, 0, 1), {"column": ["a", "b", "c"], "together": True}),
    ],
)
def test_parts_come_out_as_the_whole_name_would(restored, header, order, options):
    rows = restored(header, [[row[at] for at in order] for row in PARTS * 60], **options)
    assert (
        joined([row[order.index(at)] for at in range(3)] for row in rows)
        == AS_NAMES.restore(joined(PARTS)) * 60
    )


def test_a_part_that_was_not_named_helps_and_stays(restored):
    whole = restored(["ho", "dem", "ten"], PARTS)
    rows = restored(["ho", "dem", "ten"], PARTS * 60, column="dem", into="x")
    assert rows == [[*parts, right[1]] for parts, right in zip(PARTS, whole, strict=True)] * 60
    # The marks of one column hold back no other.
    mixed = [[*right[:2], parts[2]] for parts, right in zip(PARTS, whole, strict=True)]
    assert restored(["ho", "dem", "ten"], mixed, column="ten") == whole


def test_one_corrected_cell_holds_back_no_other(restored):
    given = ["Hùng", "Tâm", "Toàn", "Sơn", "Khánh", "Phú", "Quý", "Lâm", "Nhân", "Hải"]
    rows = [["Lê Văn", given[0]], *(["Lê Văn", strip(name)] for name in given[1:])]
    alone = AS_NAMES.restore([f"Le Van {strip(name)}" for name in given])
    assert joined(restored(["ho dem", "ten"], rows, column="ten")) == alone != joined(rows)


def test_each_address_of_a_row_is_read_by_itself(restored):
    header = ["tinh gui", "tinh nhan", "quan gui", "quan nhan", "phuong nhan"]
    rows = [
        ["Ha Noi", "Da Nang", "Ba Dinh", " Hai Chau ", "Hoa\u2008Cuong Bac,"],
        ["", "Can Tho", "", "", " "],
    ]
    assert restored(header, rows) == [
        ["Hà Nội", "Đà Nẵng", "Ba Đình", " Hải Châu ", "Hòa\u2008Cường Bắc,"],
        ["", "Cần Thơ", "", "", " "],
    ]


def test_formulas_keep_their_meaning(restored, tmp_path):
    rows, review = [["Vo", "=thanh+thuy", ""], ["Nguyen Van", "Thanh", ""]], tmp_path / "review.csv"
    assert restored(["ho", "ten", "x"], rows, column=["ho", "ten"], review=review)[0] == [
        "Võ",
        "=thanh+thuy",
        "",
    ]
    assert "thanh+" not in review.read_text("utf-8")
    with pytest.raises(InputError, match="line 4: a formula looks for 'Thanh'"):
        restored(["ho", "ten", "x"], [*rows, ["", "", '=COUNTIF(B:B,"Thanh")']], column=["ho", "ten"])


def test_a_field_overrules_the_headers(restored):
    plain = Restorer(fast=True)
    assert restored(["ho", "dem", "ten"], PARTS, field="text") == [plain.restore(row) for row in PARTS]
    assert restored(["ho ten"], [["doi"]], field="unit") == [["đôi"]]
    with pytest.raises(InputError, match="--together needs"):
        restored(["a"], [["b"]], together=True)


def test_workbooks_and_json_lines_are_read_by_rows_too(tmp_path):
    workbook, expected = openpyxl.Workbook(), AS_NAMES.restore(joined(PARTS))
    for row in [["Họ", "Đệm", "Tên"], *PARTS]:
        workbook.active.append(row)
    workbook.save(book := tmp_path / "t.xlsx")
    restore_file(book, book, column=["ten", "ho", "dem"], fast=True)
    assert joined(openpyxl.load_workbook(book).active.values)[1:] == expected

    lines = (json.dumps(dict(zip(["ho", "dem", "ten"], row, strict=True))) + "\n" for row in PARTS)
    (file := tmp_path / "t.jsonl").write_text("".join(lines))
    restore_file(file, file, column="ten", fast=True)
    assert [json.loads(line)["ten"] for line in file.read_text("utf-8").splitlines()] == [
        name.split()[-1] for name in expected
    ]


def test_json_answers_are_each_cells_share_of_the_whole(run):
    table = b"ho,dem,ten\nVo,Thi,Ha\n"
    result = run(
        "restore", "--fast", "--json", "--nbest", 3, "--column", "ho", "--column", "ten", stdin=table
    )
    family, middle, given = list(csv.reader(io.StringIO(result.stdout.decode())))[1]
    answer = json.loads(given)
    assert (json.loads(family)["text"], middle, result.stderr) == ("Võ", "Thi", b"")
    assert answer["text"] == answer["alternatives"][0]["text"] == answer["syllables"][0]["text"] == "Hà"
    assert (answer["syllables"][0]["start"], len(answer["syllables"])) == (0, 1)


def test_a_terminal_is_told_what_was_assumed(tmp_path, monkeypatch, capsys):
    from chuviet.cli._app import build

    (file := tmp_path / "t.csv").write_text("ten,ho,x\nHa,Vo,a\n")
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    arguments = ["restore", "--fast", "-i", str(file), "-o", str(file), "--column", "ten", "--column", "x"]
    build("restore")(arguments, standalone_mode=False)
    assert (
        capsys.readouterr().err
        == "chuviet: reading 'ho', 'ten' together as a name; --field text turns this off\n"
    )
