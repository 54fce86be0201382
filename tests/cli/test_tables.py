import csv
import gzip
import io
import json

import openpyxl
import pytest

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
    assert_one_error(run("strip", "--column", "a", "--column", "b", stdin=b"a,b\n"), "once for each")
    assert_one_error(run("strip", "--column", "a", "--format", "text", stdin=b"a,b\n"), "plain lines")
