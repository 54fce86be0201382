import csv

import openpyxl
import pytest

from benchmarks.old_fonts import WRITERS
from tests.text.samples import SENTENCES

TEXT = "\r\n".join(SENTENCES) + "\r\n"


@pytest.mark.parametrize(
    ("font", "encoding", "options"),
    [
        ("tcvn3", "cp1252", []),
        ("vni", "utf-8", []),
        ("viqr", "ascii", []),
        ("vni", "utf-16", ["--encoding", "utf-16"]),
    ],
)
def test_a_file_is_the_fonts_bytes_or_unicode_that_shows_them(run, font, encoding, options):
    result = run("normalize", "--legacy", font, *options, stdin=WRITERS[font](TEXT).encode(encoding))
    assert result.stdout.decode() == TEXT


def test_columns_are_converted_one_run_at_a_time(run, tmp_path):
    rows = [["name", "town"], ["Nguyễn Văn Đức", "Thanh Hóa"], ["Lê Thị Hòa", "Đà Nẵng, Việt Nam"]]
    path = tmp_path / "old.csv"
    with path.open("w", encoding="cp1252", newline="") as file:
        csv.writer(file).writerows([map(WRITERS["tcvn3"], row) for row in rows])
    for column in ("name", "town", "name"):
        assert not run("normalize", "--legacy", "TCVN3", "-i", path, "-o", path, "--column", column).stderr
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == rows


def test_a_workbook(run, tmp_path):
    workbook = openpyxl.Workbook()
    for row in (["name"], [WRITERS["vni"]("Trần Thị Mỹ")]):
        workbook.active.append(row)
    workbook.save(tmp_path / "old.xlsx")
    run("normalize", "--legacy", "vni", "-i", "old.xlsx", "-o", "new.xlsx", "--column", "name", cwd=tmp_path)
    assert openpyxl.load_workbook(tmp_path / "new.xlsx").active["A2"].value == "Trần Thị Mỹ"


def test_utf16_is_not_taken_for_a_fonts_bytes(run):
    result = run("normalize", "--legacy", "vni", stdin=WRITERS["vni"](TEXT).encode("utf-16"))
    assert (result.returncode, result.stdout) == (1, b"")
    assert b"--encoding utf-16" in result.stderr
