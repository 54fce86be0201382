"""Several columns in one pass. The references are other libraries, and a run for each column."""

import csv
import io
import json
import random

import openpyxl
import pytest
import xlsxwriter

from chuviet import ChuvietWarning, InputError
from chuviet.formats import _file_job
from tests.formats.tables.table_editing import capitals, edited

NAMES = ["one", "two", "ghi chú", "four", "five"]


def random_table(chance, count, pieces):
    header = chance.sample(NAMES, 5)
    rows = [["".join(chance.choices(pieces, k=chance.randrange(4))) for _ in header] for _ in range(count)]
    return header, [["a"] * 5, *rows], chance.sample(NAMES, chance.randint(2, 5))


def expected(header, rows, chosen, add):
    if not add:
        return [header] + [
            [capitals(c) if n in chosen else c for n, c in zip(header, row, strict=True)] for row in rows
        ]
    new = [[capitals(row[header.index(name)]) for name in chosen] for row in rows]
    return [header + new_names(chosen), *(row + more for row, more in zip(rows, new, strict=True))]


def new_names(chosen):
    return [f"new {name}" for name in chosen]


@pytest.mark.parametrize("add", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_csv_is_what_the_csv_module_would_write(tmp_path, monkeypatch, seed, add):
    chance, path = random.Random(seed), tmp_path / "t.csv"
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", chance.choice([40, 3000]))
    header, rows, chosen = random_table(chance, 1300, ["a", "đẹp", "b c", ",", '"'] * 30 + ["\n"])
    dialect = {"delimiter": chance.choice(",;"), "quoting": chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])}

    def written(table):
        csv.writer(file := io.StringIO(), **dialect).writerows(table)
        return file.getvalue().encode()

    path.write_bytes(written([header, *rows]))
    output = edited(path, chosen, into=new_names(chosen) if add else None, threads=chance.randint(1, 2))
    assert output.read_bytes() == written(expected(header, rows, chosen, add))


@pytest.mark.filterwarnings("ignore:.*holds no text")
def test_ragged_rows_come_out_as_from_a_run_for_each_column(tmp_path):
    chance, path, compared = random.Random(0), tmp_path / "t.csv", 0
    for _ in range(150):
        body = "".join(chance.choices('aaa,,,," \n', k=chance.randrange(30)))
        chosen = chance.sample("wxyz", 2)
        path.write_text("w,x,y,z\n" + body)
        try:
            one_by_one = edited(edited(path, chosen[0]).rename(tmp_path / "half.csv"), chosen[1]).read_bytes()
        except InputError:
            with pytest.raises(InputError):
                edited(path, chosen)
        else:
            assert edited(path, chosen).read_bytes() == one_by_one
            compared += 1
    assert compared > 50


@pytest.mark.parametrize("seed", range(4))
def test_json_lines_are_what_the_json_module_would_write(tmp_path, monkeypatch, seed):
    chance, path = random.Random(seed), tmp_path / "t.jsonl"
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", 30)
    rows = [dict.fromkeys(chance.sample(NAMES, chance.randint(0, 3)), "a đ") for _ in range(40)]
    chosen = chance.sample(NAMES, 3)

    def written(rows):
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()

    path.write_bytes(written(rows))
    assert edited(path, chosen).read_bytes() == written(
        row | {n: "A đ" for n in chosen if n in row} for row in rows
    )
    assert edited(path, chosen, into=new_names(chosen)).read_bytes() == written(
        row | {f"new {name}": "A đ" for name in chosen if name in row} for row in rows
    )


@pytest.mark.parametrize("add", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_openpyxl_reads_the_workbook(tmp_path, seed, add):
    chance, path = random.Random(seed), tmp_path / "t.xlsx"
    header, rows, chosen = random_table(chance, 30, ["a", "đẹp", "<b>", "c d"])
    with xlsxwriter.Workbook(path) as workbook:  # the new columns run on from Z to AA
        sheet = workbook.add_worksheet()
        sheet.add_table(
            0, 20, len(rows), 24, {"data": rows, "columns": [{"header": name} for name in header]}
        )
        sheet.set_column(20, 24, 33)
        sheet.set_column(25, 40, None, None, {"hidden": True})
        sheet.write_blank(2, 26, None, workbook.add_format({"bold": True}))
    sheet = openpyxl.load_workbook(edited(path, chosen, into=new_names(chosen) if add else None)).active
    wanted = expected(header, rows, chosen, add)
    found = sheet.iter_rows(min_col=21, max_col=20 + len(wanted[0]), values_only=True)
    assert [[cell or "" for cell in row] for row in found] == wanted
    assert [column.name for column in sheet.tables["Table1"].tableColumns] == wanted[0]
    assert not add or all(int(sheet.column_dimensions[new].width) == 33 for new in ("Z", "AA"))


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_names_may_stand_in_both_rows_of_a_header(tmp_path, name):
    rows, path = (
        [["stt", "ten", "dia chi", ""], ["", "", "xa", "tinh"], ["1", "a", "b", "c"]],
        tmp_path / name,
    )
    if name == "t.csv":
        path.write_text("".join(",".join(row) + "\n" for row in rows))
        assert edited(path, ["ten", "tinh"]).read_text().endswith(",,xa,tinh\n1,A,b,C\n")
    else:
        with xlsxwriter.Workbook(path) as workbook:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        assert list(openpyxl.load_workbook(edited(path, ["ten", "tinh"], into=["x", "y"])).active.values)[
            1:
        ] == [
            (None, None, "xa", "tinh", "x", "y"),
            ("1", "a", "b", "c", "A", "C"),
        ]


@pytest.mark.parametrize(
    ("content", "columns", "into", "message"),
    [
        ("a,b\nx,y\n", ["a", "c"], None, "no column is named 'c'; the columns are 'a', 'b'"),
        ("a,b\nx,y\n", ["a", "A"], None, "names 'a' twice"),
        ("a,b\nx,y\n", ["a", "b"], ["c"], "one --into for each --column"),
        ("a,b\nx,y\n", ["a", "b"], ["c", "C"], "already a column 'C'"),
        ('a,b,c\nx,y,"=COUNTIF(B:B,""y"")"\n', ["a", "b"], None, "line 2: a formula looks for 'y'"),
        ('{"a": "x"}\n{"b": "y"}\n', ["a", "c"], None, "no column is named 'c'; the columns are 'a', 'b'"),
        ('{"a": "x"}\n', ["a", "A"], None, "twice"),
        (
            "ten,dia chi\nAn,x\nBinh,y\n\nma hang,ten hang\nA1,z\n",
            ["dia chi"],
            None,
            "line 5: a second header",
        ),
    ],
)
def test_errors_name_the_cause(tmp_path, content, columns, into, message):
    (path := tmp_path / "table").write_text(content)
    with pytest.raises(InputError, match=message):
        edited(path, columns, into=into, answer=lambda text: text + "!")


def test_a_person_may_be_named_like_the_columns(tmp_path):
    rows = "ho,ten,phuong,quan\nLe,An,a,b\nHo,Quan,a,b\nLe,An,a,1\n\nHo,Phuong,a,b\nLe,Phuong,a,b\n"
    (path := tmp_path / "t.csv").write_text(rows)
    assert edited(path, ["ho", "ten"]).read_text().lower() == rows.lower()
    for second in ("ho,ten,x,y", "quan,phuong,ten,ho"):
        path.write_text(f"{rows}{second}\n")
        with pytest.raises(InputError, match="line 8: a second header"):
            edited(path, ["ho", "ten"])


def test_each_column_without_text_is_named(tmp_path):
    (path := tmp_path / "t.csv").write_text("a,b,c\nx,,1\n")
    with pytest.warns(ChuvietWarning, match="the column 'b' holds no text") as caught:
        edited(path, ["a", "b"])
    assert len(caught) == 1
