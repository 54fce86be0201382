import csv
import io
import random

import pandas as pd
import pytest

from chuviet import InputError
from chuviet.cli._job import Job
from chuviet.formats import _file_job
from chuviet.formats.tables import _csv, _csv_rows, _editing, _header
from tests.formats.tables.table_editing import capitals, edited


@pytest.fixture
def edit(tmp_path):
    def edit(content, *arguments, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode(options.get("encoding", "utf-8")))
        return edited(tmp_path / name, *arguments, **options).read_bytes().decode()

    return edit


def random_rows(chance):
    def cell():
        pieces = ["a", "đẹp", "007", " ", ",", ";", "\t", "|", '"', "\n", "\r\n", "\u2028", "😀", "\\"]
        return "".join(chance.choices(pieces, k=chance.randrange(5)))

    header = chance.sample(["text", "id", "ghi chú", "x"], 4)[: chance.randint(2, 4)]
    header[0] = header[0] if "text" in header else "text"
    count = chance.choice([3, 30, 1100])  # more than the lines that are read to find the header
    return [header, *([cell() for _ in header] for _ in range(count))]


def written(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("seed", range(40))
def test_a_random_table_is_what_the_csv_module_would_write(edit, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", chance.choice([7, 300, 1 << 16]))
    header, *rows = random_rows(chance)
    index, mark = header.index("text"), chance.choice(["", "\ufeff"])
    dialect = {
        "delimiter": chance.choice(",;\t|"),
        "lineterminator": chance.choice(["\n", "\r\n"]),
        "quoting": chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    source = mark + written([header, *rows], **dialect)
    changed = [[*row[:index], capitals(row[index]), *row[index + 1 :]] for row in rows]
    assert edit(source, threads=chance.randint(1, 3)) == mark + written([header, *changed], **dialect)

    def answer(text):
        return f'x{text[::-1]};"\n,' if text.strip() else text

    result = edit(source, answer=answer, into="new").removeprefix(mark)
    assert list(csv.reader(io.StringIO(result, newline=""), strict=True, **dialect)) == [
        [*header, "new"],
        *([*row, answer(row[index])] for row in rows),
    ]


@pytest.mark.filterwarnings("ignore:.*holds no text")
def test_any_rows_give_an_error_or_keep_every_byte(edit):
    chance, kept = random.Random(0), 0
    for _ in range(300):
        body = "".join(chance.choices('aaa,,;" \n\r', k=chance.randrange(30)))
        try:
            assert edit("ID,TEXT\n" + body).lower() == "id,text\n" + body
            kept += 1
        except InputError as error:
            assert "is not closed" in str(error) or "and the header 2" in str(error)
    assert kept > 100


@pytest.mark.parametrize(
    "expected",
    [
        'id,text,z\n007,"AB",1.50\n"8",CD,""',
        "id,text\r1,AB\r2,CD\r",
        "sep=;\r\nid;text\r\n1,5;AB, CD\r\n",
        "don hang, thang 1\n\n;;\nid;text;z\n\n1;AB;c\n;;\n2;CD;e\n",
        "text,,\nid,text,z\n1,AB,c\n2,CD,e\n",
        "id,z,text\n1\n2,b\n3,c,AB,\n",
        'id, text\n1, "AB, CD" \n2,"EF" GH\n3,MAN 5" DEP\n',
        "text\nAB, CD\n\nEF\n",
    ],
)
def test_files_as_people_save_them(edit, expected):
    assert edit(expected.lower()) == expected


def test_a_name_matches_in_any_case_and_unicode_form_and_the_exact_one_wins(edit):
    assert edit("id, ĐI\u0323A  CHI\u0309 \n1,a\n", "Địa chỉ").endswith("1,A\n")
    assert edit("Text,text\na,b\n") == "Text,text\na,B\n"


def test_a_new_column_lines_up_under_its_name(edit):
    assert edit("title\nid,text,z\n1,a\n\n2\n3,b,c,\n4,e,f", into="x,y") == (
        'title\nid,text,z,"x,y"\n1,a,,A\n\n2,,,\n3,b,c,B,\n4,e,f,E'
    )
    assert edit("text\na, b\n", into="new") == 'text,new\n"a, b","A, B"\n'
    assert edit("text\na, b\n", into="new", name="one.tsv") == "text\tnew\na, b\tA, B\n"


def test_pandas_reads_the_other_columns_unchanged(edit):
    frame = pd.DataFrame({"id": ["007", "1e5", ""], "text": ["a\nb", "", 'c "d"'], "z": ["1,50", "NA", "x"]})
    result = edit(frame.to_csv(sep=";"))
    read = pd.read_csv(io.StringIO(result), sep=";", dtype=str, keep_default_na=False, index_col=0)
    assert read.to_dict("list") == frame.assign(text=frame.text.str.upper()).to_dict("list")


def test_excels_unicode_text_keeps_a_bom(edit):
    assert edit("id\ttext\r\n1\ta\r\n", name="t.txt", encoding="utf-16") == "\ufeffid\ttext\r\n1\tA\r\n"


@pytest.mark.parametrize("block", [7, 1 << 16])
@pytest.mark.parametrize(
    "cell", ["=ban+thue", " =b1", "＝a", "-ban+thue", "+sum(a1)", "@sum(a1)", "-a1", "-2+3"]
)
def test_a_formula_stays_and_a_new_cell_never_runs(edit, monkeypatch, cell, block):
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", block)
    above = "z,text\n" + "1,A\n" * 1100
    assert edit(f"{above}2,{cell}\n") == f"{above}2,{cell}\n"
    assert edit(f"{above}2,{cell}\n", into="new").endswith(f"2,{cell},'{cell}\n")
    assert edit("z,text\n2,a\n", answer=lambda text: cell) == f"z,text\n2,'{cell}\n"


@pytest.mark.parametrize("cell", ["- giao hang", "-giao hang", "@lan cam on", "+84912345678", "-5", "=> xem"])
def test_text_that_starts_with_a_sign_is_text(edit, cell):
    assert edit(f"z,text\n1,{cell}\n") == f"z,text\n1,{capitals(cell)}\n"
    assert edit(f"z,text\n1,{cell}\n", into="new").endswith(f"1,{cell},{capitals(cell)}\n")


@pytest.mark.parametrize("cell", ["- a b+cmd|' /c calc'!a0", "- a b+webservice (c1)"])
def test_a_call_among_words_is_guarded_only_in_a_new_cell(edit, cell):
    assert edit(f"z,text\n1,{cell}\n") == f"z,text\n1,{capitals(cell)}\n"
    assert edit(f"z,text\n1,{cell}\n", into="new").endswith(f",'{capitals(cell)}\n")


def test_a_formula_that_looks_for_a_cells_text_is_refused(edit):
    table = "id,text,z\n" + "1,ha noi,2\n" * 20_000 + ',,"=SUMIF({0}:{0},""ha noi"",C:C)"\n'
    with pytest.raises(InputError, match=r"line 20002: a formula looks for 'ha noi'.*--into"):
        edit(table.format("B"), answer=lambda text: text.replace("ha", "hà"))
    assert "HA NOI" in edit(table.format("B"), into="new") and "HA NOI" in edit(table.format("A"))


@pytest.mark.parametrize("last", ['b\tman hinh 24"\tcon hang\n', "b\tman hinh\tcon hang\n"])
def test_a_tsv_from_a_database_has_no_quoting(edit, last):
    table = 'ten\ttext\tma\na\t"ao thun\tda ban\n' + last
    rows = list(csv.reader(io.StringIO(table), delimiter="\t", quoting=csv.QUOTE_NONE))
    expected = [rows[0], *([name, text.upper(), code] for name, text, code in rows[1:])]
    assert edit(table, name="t.tsv") == "".join("\t".join(row) + "\n" for row in expected)


def test_stray_quotes_far_down_a_tsv_are_refused(edit):
    with pytest.raises(InputError, match='line 2002: a " here may be text'):
        edit("ten\ttext\tma\n" + "a\tb\tc\n" * 2000 + 'a\t"ao\tda ban\nb\t24"\tcon\n', name="t.tsv")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (
            "Report\n\nid;Địa chỉ\n1;a\n2;b\n",
            {},
            "no column is named 'text'; the columns are 'id', 'Địa chỉ'",
        ),
        ("id,kind\n1,text\n", {}, "the columns are 'id', 'kind'"),
        ("", {}, "the table is empty"),
        ("text,text\na,b\n", {}, r"line 1: 'text' could be .*column 2"),
        ("id,text\n1,a\n", {"into": "ID"}, "already a column 'ID'"),
        ('id,text\n1,"a\nb"\n2,"c\n3,d\n', {}, "line 4: a cell opens"),
        ("id,a,text\n1,12 le loi, quan 1,\n", {}, "line 2: the row has 4 cells"),
        ("id,text\n1,a\n", {"sheet": "x"}, "--sheet is for XLSX"),
    ],
)
def test_errors_name_the_cause_and_write_nothing(edit, tmp_path, content, options, message):
    with pytest.raises(InputError, match=message):
        edit(content, **options)
    assert len(list(tmp_path.iterdir())) == 1


def test_an_open_quote_is_refused_at_the_limit(edit, monkeypatch):
    monkeypatch.setattr(_csv_rows, "MAX_ROW_CHARACTERS", 1000)
    with pytest.raises(InputError, match=r"line 2: .* within the limit"):
        edit('id,text\n1,"a\n' + "2,b\n" * 50_000)


@pytest.mark.parametrize("block", [7, 1 << 16])
def test_a_row_that_outruns_the_header_is_refused(edit, monkeypatch, block):
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", block)
    sound = 'id,text\r\n1,"a\nb"\r\n2,c,,""\r\n' + "3,d\r\n" * 1100
    with pytest.raises(InputError, match="line 1105: the row has 3 cells, and the header 2"):
        edit(sound + "4,e, f\r\n5,g, h\r\n")


@pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")
@pytest.mark.parametrize("seed", range(30))
def test_ordinary_rows_come_out_as_from_the_full_reader(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", chance.choice([7, 40, 300]))
    monkeypatch.setattr(_csv, "HEADER_ROWS", 1)
    monkeypatch.setattr(_header, "HEADER_ROWS", 1)
    separator, ending = chance.choice(",;\t"), chance.choice(["\n", "\r\n"])
    pieces = [*"aaabbqcz đ=-1(", "- ", "\xa0", "\u200b", "\0", "\ufeff", '"', ",", ";"]

    def cell():
        text = "".join(
            chance.choices([*pieces, "\n", "\r"], [9] * len(pieces) + [1, 1], k=chance.randrange(4))
        )
        if chance.random() < 0.6 and not text.startswith('"'):
            return text.replace(separator, "")
        return " " * (chance.random() < 0.05) + '"' + text.replace('"', '""') + '"'

    def change(lines):
        return (
            lines.replace(b"q", b'"')
            .replace(b"c", separator.encode())
            .replace(b"b", b"=")
            .replace(b"z", b"+")
        )

    def outcome(as_lines, into):
        monkeypatch.setattr(
            _editing, "csv_batches", lambda *given, **_: _csv.csv_batches(*given, as_lines=as_lines)
        )
        try:
            Job(None, source, output, ["text"], into, threads=1).run(change)
        except InputError as error:
            return str(error)
        return output.read_bytes()

    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    rows = [chance.sample(["id", "text", "x"], 3)]
    rows += [[cell() for _ in range(chance.choice([3] * 20 + [0, 2]))] for _ in range(300)]
    last = chance.choice(["", ending, ending, f'{ending}"open'])
    source.write_bytes((ending.join(map(separator.join, rows)) + last).encode())
    for into in (None, ["new"]):
        assert outcome(True, into) == outcome(False, into)
