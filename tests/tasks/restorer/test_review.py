import csv
import re
import zipfile
from math import prod
from pathlib import Path

import openpyxl
import pytest

from chuviet import ChuvietWarning, InputError, Restorer, restore_file, strip
from chuviet.formats import _file_job
from chuviet.tasks.restorer import _review
from tests.cli.test_text_commands import assert_one_error

TEXT = Path(__file__).parents[2] / "accuracy" / "text"
LABELLED = "".join((TEXT / f"{name}.txt").read_text("utf-8") for name in ("names", "chat"))
GOLD = re.sub(r"\[[A-Z]+ |\]", "", LABELLED).replace("_", " ").splitlines()
HEADER = ["place", "input", "result", "doubtful", "alternatives"]
FAST = Restorer(fast=True)


@pytest.fixture(params=["review.csv", "review.xlsx"])
def review(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(request.param)


def rows_of(review):
    if review.suffix == ".xlsx":
        sheet = openpyxl.load_workbook(review).active
        assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}
        rows = [[cell or "" for cell in row] for row in sheet.values]
    else:
        with review.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.reader(file))
    assert rows[0] == HEADER
    return rows[1:]


def save(review, rows):
    if review.suffix == ".xlsx":
        workbook = openpyxl.load_workbook(review)
        for number, row in enumerate(rows, 2):
            workbook.active.cell(number, 3, row[2])
        workbook.save(review)
    else:
        with review.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, quoting=csv.QUOTE_ALL).writerows([HEADER, *rows])


def restored(content, name="in.txt", **options):
    Path(name).write_bytes(content.encode())
    restore_file(name, f"out-{name}", **({} if "restorer" in options else {"fast": True}) | options)
    return Path(f"out-{name}").read_bytes().decode("utf-8-sig")


def test_the_round_from_review_to_memory(review, monkeypatch):
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", 200)
    lines = list(map(strip, GOLD))
    text = "\r\n".join([*lines, "", *lines])
    assert restored(text, review=review, threads=3) == restored(text)

    rows = rows_of(review)
    sure = {line: [each.confidence for each in FAST.analyze(line).syllables] for line in lines}
    assert sorted(row[1] for row in rows) == sorted(line for line in sure if prod(sure[line]) < 0.99)
    doubts = [sum((1 - each) ** 2 for each in sure[row[1]]) for row in rows]
    assert doubts == sorted(doubts, reverse=True)
    for place, typed, result, doubtful, alternatives in rows:
        assert (place, result) == (f"line {lines.index(typed) + 1}", FAST.restore(typed))
        assert all(word in result for word in doubtful.split(", ")) and doubtful and alternatives.strip()

    save(review, [[*row[:2], GOLD[lines.index(row[1])], *row[3:]] for row in rows])
    corrected, again = review.read_bytes(), review.with_stem("again")
    results = restored(text, memory=review, review=again).split("\r\n")
    assert all(results[lines.index(row[1])] == GOLD[lines.index(row[1])] for row in rows)
    assert not {row[1] for row in rows} & {row[1] for row in rows_of(again)}
    assert review.read_bytes() == corrected


def test_cells_that_are_read_together_make_one_row(review):
    table = (
        'x,ho,dem,ten\n"a\nb",Le,,Thuy\n' + "c,,,\n" * 30_000 + "d,Le,Thi,Thuy\n" + "e,LE,THI,THUY\n" * 9000
    )
    options = {"name": "in.csv", "column": ["ho", "dem", "ten"]}
    restored(table, review=review, **options)
    rows = sorted(rows_of(review))
    assert [row[:2] for row in rows][:2] == [
        ["line 2, ho + dem + ten", "Le Thuy"],
        ["line 30004, ho + dem + ten", "Le Thi Thuy"],
    ]
    Path("memory.csv").write_text("result\nLê Thị Thũy\nLễ Thị Thủy\nThụy\n", encoding="utf-8")
    result = restored(table, review=review, memory="memory.csv", **options)
    assert ",,Thụy\n" in result and re.search("d,(Lê,Thị,Thũy|Lễ,Thị,Thủy)\n", result)
    disputed = next(row for row in rows_of(review) if row[1] == "Le Thi Thuy")
    assert {disputed[2], disputed[4].strip()} == {"Lê Thị Thũy", "Lễ Thị Thủy"}


def test_a_document_is_reviewed_and_remembered_by_the_sentence(review):
    page = "<h1>Viet Nam</h1>\n<p>Xin chao. Le <b>Thi</b>\nThuy.</p>"
    restored(page, "in.html", review=review)
    assert ["line 2", "Le Thi Thuy."] in [row[:2] for row in rows_of(review)]
    save(review, [[*row[:2], re.sub(r"Th.y", "Thũy", row[2]), *row[3:]] for row in rows_of(review)])
    assert restored(page, "in.html", memory=review).endswith("</b>\nThũy.</p>")


def test_a_folder_has_one_review(review):
    Path("in").mkdir()
    Path("in/a.txt").write_text("Le Thi Thuy\n")
    Path("in/b.md").write_text("# Le Minh Dung\n")
    restore_file("in", "out", review=review, fast=True)
    assert sorted(row[0] for row in rows_of(review)) == ["a.txt, line 1", "b.md, line 1"]


def test_text_stays_text_and_comes_back(review):
    starts = ["=", "+", "- ", "@lan ", " =", "'", "\t", "<r>", "\x01 _x0041_ ", "http://x.vn ", '"a", ']
    lines = [f"{start}thuy {number} </r>" for number, start in enumerate(starts)] + ["3 may", "thang 2"]
    first = restored("\n".join(lines), review=review)
    inputs = [row[1] for row in rows_of(review)]
    assert len(inputs) >= len(starts)
    if review.suffix == ".csv":
        assert not [cell for row in rows_of(review) for cell in row if re.match(r"\s*[-=+@]|3 may$", cell)]
    else:
        assert {text.rstrip() for text in inputs if "_x0" not in text and "\x01" not in text} <= set(lines)
    assert restored("\n".join(lines), memory=review, review=review.with_stem("again")) == first
    assert rows_of(review.with_stem("again")) == []


def test_only_an_untouched_review_is_replaced(review):
    for text in ("Le Thi Thuy", "", "Le Minh Dung"):
        restored(text, review=review)
        assert [row[1] for row in rows_of(review)] == [text] * bool(text)
    written = review.read_bytes()
    Path("out-in.txt").unlink()

    def add_a_part():
        with zipfile.ZipFile(review, "a") as archive:
            archive.writestr("note", "")

    edits = [
        lambda: save(review, [[*row[:2], "Lê Minh Dụng", *row[3:]] for row in rows_of(review)]),
        add_a_part,
    ]
    for edit in [*edits, lambda: review.write_text("a,b\n")]:
        review.write_bytes(written)
        edit()
        before = review.read_bytes()
        with pytest.raises(InputError, match="has been edited"):
            restored("Le Thi Thuy", review=review)
        assert review.read_bytes() == before and not Path("out-in.txt").exists()


def test_a_review_that_is_saved_during_the_run_stops_it(review, monkeypatch):
    monkeypatch.setattr(_review, "_doubtful", lambda syllables: str(review.write_text("mine")))
    with pytest.raises(InputError, match="has been edited"):
        restored("Le Thi Thuy", review=review)
    assert sorted(map(str, Path().iterdir())) == ["in.txt", review.name] and review.read_text() == "mine"


def test_keystrokes_long_lines_and_too_many_rows(review, monkeypatch):
    restored("Lee Thij Thuy", review=review, restorer=Restorer(fast=True, keys="telex", min_confidence=0.99))
    assert all(strip(row[1]) == strip(row[2]) == "Le Thi Thuy" for row in rows_of(review))
    restored("Le Thi Thuy. " * 100 + "thuy " * 8000, review=review)
    assert sorted(len(row[1]) for row in rows_of(review))[-1] <= 5000
    assert "Le Thi Thuy." in [row[1] for row in rows_of(review)]

    restored(strip("\n".join(GOLD)), review=review)
    most_doubtful = rows_of(review)[:5]
    monkeypatch.setattr(_review, "MAX_ROWS", 5)
    with pytest.warns(ChuvietWarning, match="only the 5 most doubtful"):
        restored(strip("\n".join(GOLD)), review=review)
    assert [row[:4] for row in rows_of(review)] == [row[:4] for row in most_doubtful]


def test_slips_are_refused(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("restore", "--fast", "--review", "r.csv", "Le Thi Thuy").stdout.decode().startswith("Lê Thị")
    written = Path("r.csv").read_bytes()
    for options, message in [
        ({"review": "r.txt"}, "must end in .xlsx or .csv"),
        ({"review": "r.csv", "memory": "r.csv"}, "also an input"),
        ({"review": "r.csv", "source": "r.csv", "column": "input"}, "also an input"),
        ({"review": "new.csv", "output": "new.csv"}, "also the output"),
        ({"memory": "r.csv", "source": "r.csv", "output": "r.csv", "column": "input"}, "also an input"),
    ]:
        with pytest.raises(InputError, match=message):
            restore_file(**{"source": TEXT / "names.txt", "output": "o.csv", "fast": True} | options)
    assert_one_error(run("restore", "--json", "--review", "r.csv", "a"), "--review")
    assert list(Path().iterdir()) == [Path("r.csv")] and Path("r.csv").read_bytes() == written


def test_a_reviewed_unit_and_a_reviewed_name_keep_apart(review):
    Path("a.csv").write_text("ho,ten,dvt\nLe,Bo,tam\n")
    Path("memory.csv").write_text(
        'place,result\n"a.csv, line 2, ĐVT",bỗ\n"row 3, Tên",Tãm\n', encoding="utf-8"
    )
    restore_file("a.csv", "b.csv", column=["ten", "dvt"], memory="memory.csv", fast=True)
    assert not re.search("(?i)bỗ|tãm", Path("b.csv").read_text("utf-8"))
    Path("a.csv").write_text("ho,ten,dvt\nLe,Tam,bo\n")
    restore_file("a.csv", "b.csv", column=["ten", "dvt"], memory="memory.csv", fast=True)
    assert Path("b.csv").read_text("utf-8").endswith("Tãm,bỗ\n")


def test_a_review_goes_with_editing_in_place_if_the_bare_column_stays(review):
    Path("a.csv").write_text("ho ten\nTran Thi Thuy\n")
    restore_file("a.csv", "a.csv", column="ho ten", into="new", review=review, fast=True)
    assert rows_of(review)[0][1] == "Tran Thi Thuy"
