import openpyxl
import pytest
import xlsxwriter

from chuviet import InputError
from tests.formats.tables.table_editing import edited


def marked(text):
    return text.replace("ha noi", "hà nội")


@pytest.fixture
def book(tmp_path):
    def book(add):
        with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as workbook:
            sheet, other = workbook.add_worksheet("Don hang"), workbook.add_worksheet("Other")
            rows = [["id", "text", "tien", "den"], [1, "hue", 5, "ha noi"], [2, "ha noi", 6, "hue"]]
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
            other.write_column("A1", ["Ha Noi", "da nang"])
            workbook.define_name("tinh", "='Don hang'!$B$2:$B$3")
            add(sheet, other)
        return path

    return book


def formula(text):
    return lambda sheet, other: sheet.write_formula("F1", text)


def through_a_table(sheet, other):
    sheet.add_table(
        "A1:C3", {"name": "Don", "columns": [{"header": name} for name in ("id", "text", "tien")]}
    )
    other.write_formula("C1", '=SUMIF(Don[text],"ha noi",Don[tien])')


def through_another_column(sheet, other):
    sheet.write_column("F2", ["=TRIM(B2)", "=TRIM(B3)"])
    sheet.write_formula("G1", '=COUNTIF(F:F,"ha noi")')


def filtered(sheet, other):
    sheet.autofilter("A1:D3")
    sheet.filter_column_list("B", ["ha noi"])


def drop_down(cells, source):
    return lambda sheet, other: sheet.data_validation(cells, {"validate": "list", "source": source})


def highlighted(**rule):
    return lambda sheet, other: sheet.conditional_format("B2:B3", rule)


@pytest.mark.parametrize(
    ("add", "seeker"),
    [
        (formula('=SUMIF(B:B,"ha noi",C:C)'), "formula in F1"),
        (formula('=COUNTIFS($B$2:$B$3,"<>HA NOI")'), "formula"),
        (formula('=COUNTIF(B:B,"*noi")'), "formula"),
        (formula('=IF(B3="ha noi",1,0)'), "formula"),
        (formula('=ISNUMBER(SEARCH("noi",B3))'), "formula"),
        (formula('=COUNTIF(tinh,"ha noi")'), "formula"),
        (formula("=VLOOKUP(B3,Other!A:B,2,0)"), "formula"),
        (formula("=B3=D2"), "formula"),
        (
            lambda sheet, other: other.write_formula("B1", "=COUNTIF('Don hang'!B:B,A1)"),
            "formula in B1 of sheet 'Other'",
        ),
        (through_a_table, "formula in C1"),
        (through_another_column, "formula in G1"),
        (filtered, "filter"),
        (drop_down("B2:B9", ["hue", "ha noi"]), "drop-down on B2:B9"),
        (drop_down("B2:B9", "=Other!$A$1:$A$2"), "drop-down"),
        (drop_down("D2:D3", "=tinh"), "drop-down"),
        (highlighted(type="cell", criteria="==", value='"ha noi"'), "conditional format"),
        (highlighted(type="text", criteria="containing", value="noi"), "conditional format"),
    ],
)
def test_a_cell_that_something_matches_is_not_changed_in_place(book, add, seeker):
    path = book(add)
    with pytest.raises(InputError, match=f"B3: the {seeker}.*--into"):
        edited(path, answer=marked)
    assert not path.with_stem("edited").exists()
    assert "hà nội" in list(openpyxl.load_workbook(edited(path, answer=marked, into="new")).active.values)[2]


@pytest.mark.parametrize(
    "add",
    [
        formula('=SUMIF(D:D,"ha noi",C:C)'),
        formula('=SUMIF(B:B,"hue",C:C)'),
        formula('=SUMIF(B:B,"hà nội",C:C)'),
        formula('=COUNTIF(B:B,"h*")'),
        formula('=COUNTIF(Other!B:B,"ha noi")'),
        formula('=B3&", "&D2'),
        formula('=IF(B3="","ha noi",B3)'),
        formula('=LEFT(B3,FIND(" ",B3))'),
        formula("=VLOOKUP(2,A:D,2,0)"),
        formula("=COUNTIF(B:B,B3)"),
        drop_down("D2:D3", ["hue", "ha noi"]),
    ],
)
def test_a_change_that_keeps_every_match_is_made(book, add):
    assert openpyxl.load_workbook(edited(book(add), answer=marked)).active["B3"].value == "hà nội"
