import csv
import gzip
import io
import json
import unicodedata

import openpyxl
import pandas as pd
import pytest

from chuviet import InputError
from chuviet.cli._job import Job
from tests.cli.test_text_commands import assert_one_error


@pytest.mark.parametrize(
    ("command", "before", "after"),
    [
        (["restore", "--fast"], "xin chao\r\ncam on", "xin chào\r\ncảm ơn"),
        (["strip"], "xin chào", "xin chao"),
        (["normalize"], "hoà bình", "hòa bình"),
        (["suggest", "-k", "1"], "toi yeu viet", "nam"),
    ],
)
def test_each_command_changes_only_its_column(run, command, before, after):
    table = '\ufeffid;Text;hoà\r\n007;"{}";xin chao\r\n8;;hoà\r\n'
    result = run(*command, "--column", "text", stdin=table.format(before).encode())
    assert (result.stdout.decode(), result.stderr) == (table.format(after), b"")


def test_json_answers_go_into_a_new_column(run):
    result = run("restore", "--fast", "--json", "--column", "a", "--into", "b", stdin=b"a,z\nxin chao,1\n")
    (row,) = csv.DictReader(io.StringIO(result.stdout.decode()))
    assert (row["a"], json.loads(row["b"])["text"]) == ("xin chao", "xin chào")


def test_a_compressed_table_may_be_its_own_output(run, tmp_path):
    file = tmp_path / "rows.jsonl.gz"
    file.write_bytes(gzip.compress('{"text": "đẹp"}\n'.encode()))
    assert run("strip", "--column", "text", "-i", file, "-o", file).returncode == 0
    assert gzip.decompress(file.read_bytes()) == b'{"text": "dep"}\n'


def test_a_workbook_in_place_and_through_pipes(run, tmp_path):
    workbook, file = openpyxl.Workbook(), tmp_path / "book.xlsx"
    workbook.active["A1"], workbook.active["A2"] = "text", "đẹp"
    workbook.save(file)
    piped = run("strip", "--column", "text", stdin=file.read_bytes()).stdout
    assert run("strip", "--column", "text", "-i", file, "-o", file).returncode == 0
    assert piped == file.read_bytes() and openpyxl.load_workbook(file).active["A2"].value == "dep"
    assert_one_error(run("strip", "--column", "text", "-i", file, "-o", tmp_path / "a.csv"), "is XLSX")
    assert_one_error(run("strip", "--column", "text", "-i", file, "-o", tmp_path / "a.xls"), "end in .xlsx")


def test_a_late_error_leaves_the_old_file(run, tmp_path):
    file, content = tmp_path / "table.csv", ("id,text\n" + "1,đẹp\n" * 20_000 + '2,"open\n').encode()
    file.write_bytes(content)
    assert_one_error(run("strip", "--column", "text", "-i", file, "-o", file), "table.csv, line 20002")
    assert file.read_bytes() == content and list(tmp_path.iterdir()) == [file]


def test_options_that_do_not_go_together(run):
    assert_one_error(run("strip", "--into", "b", "text"), "need --column")
    assert_one_error(run("strip", "--column", "a", "text"), "not from TEXT")
    assert_one_error(run("strip", "--column", "a", "--column", "b", "--into", "c"), "one --into for each")
    assert_one_error(run("strip", "--column", "a", "--format", "text", stdin=b"a,b\n"), "plain lines")


def marks(block):
    return block.replace(b"chao", "chào".encode())


@pytest.mark.parametrize("name", ["t.csv", "t.TSV", "t.jsonl", "t.xlsx"])
def test_a_forgotten_column_is_refused_with_the_names(tmp_path, name):
    frame, file = pd.DataFrame({"ma": ["chao"], "ghi chu": ["chao"]}), tmp_path / name
    if name == "t.xlsx":
        frame.to_excel(file, index=False)
    elif name == "t.jsonl":
        frame.to_json(file, orient="records", lines=True)
    else:
        frame.to_csv(file, index=False, sep="," if name == "t.csv" else "\t")
    before = file.read_bytes()
    with pytest.raises(InputError, match="with --column; the columns are 'ma', 'ghi chu'"):
        Job(None, file, file).run(marks, verbatim=True)
    assert file.read_bytes() == before


def test_format_text_reads_plain_lines(run, tmp_path):
    (file := tmp_path / "t.csv").write_bytes("đẹp,đẽ\n".encode())
    assert_one_error(run("strip", "-i", file, "-o", file), "add --format text")
    assert run("strip", "-i", file, "-o", file, "--format", "text").returncode == 0
    assert file.read_bytes() == b"dep,de\n"


def test_answers_do_not_replace_the_column_that_they_came_from(tmp_path):
    (file := tmp_path / "t.csv").write_bytes(b"a,b\nchao,1\n")
    with pytest.raises(InputError, match="also an input"):
        Job(None, file, file, ["a"]).run(marks)
    Job(None, file, file, ["a"], ["c"]).run(marks)
    assert file.read_bytes().decode() == "a,b,c\nchao,1,chào\n"


@pytest.mark.parametrize(
    ("content", "name", "options", "has_bom"),
    [
        ("a,b\r\nchao,1\r\n", "out.csv", {}, True),
        ("a,b\r\n" + "x,1\r\n" * 300_000 + "chao,1\r\n", "OUT.CSV", {}, True),
        ("a,b\r\nx,đ\r\n", "out.csv", {"encoding": "cp1258"}, True),
        ("\ufeffa,b\nchao,1\n", "out.csv", {}, True),
        ("a,b\nx,1\n", "out.csv", {"bom": True}, True),
        ("\ufeffa,b\nx,1\n", "out.csv", {"bom": True}, True),
        ("a,b\r\nchao,1\r\n", "out.csv", {"bom": False}, False),
        ("\ufeffa,b\r\nchao,1\r\n", "out.csv", {"bom": False}, False),
        ("a,b\r\nchao,1\r\n", "out.tsv", {}, False),
        ("a,b\nchao,1\n", "out.csv", {}, False),
        ("a,b\r\nx,1\r\n", "out.csv", {}, False),
        ("a,b\r\n" + "chao,1\r\n" * 20_000 + "x,đ\r\n", "out.csv", {}, False),
    ],
    ids=range(12),
)
def test_a_bom_is_added_only_where_excel_needs_one(tmp_path, content, name, options, has_bom):
    (source := tmp_path / "in.csv").write_bytes(content.encode(options.get("encoding", "utf-8")))
    Job(None, source, tmp_path / name, ["a"], **options).run(marks, verbatim=True)
    assert (tmp_path / name).read_bytes() == marks(("\ufeff" * has_bom + content.lstrip("\ufeff")).encode())


@pytest.mark.parametrize("ending", ["\r\n", "\n"])
def test_a_windows_1258_file_survives_a_run_for_each_column(tmp_path, ending):
    table, file = f"a,b,c{ending}chao,chao,Lê Viê\u0323t{ending}", tmp_path / "t.csv"
    file.write_bytes(table.encode("cp1258"))
    for column in "ab":
        Job(None, file, file, [column], encoding="cp1258").run(marks, verbatim=True)
    assert file.read_bytes().decode("utf-8-sig") == unicodedata.normalize(
        "NFC", table.replace("chao", "chào")
    )


def test_every_phrases_file_is_used(run, tmp_path):
    for name, phrase in (("a", "xin cháo"), ("b", "cám ơn")):
        (tmp_path / name).write_text(phrase, encoding="utf-8")
    result = run(
        "restore", "--fast", "--phrases", tmp_path / "a", "--phrases", tmp_path / "b", "xin chao, cam on"
    )
    assert result.stdout.decode() == "xin cháo, cám ơn\n"
