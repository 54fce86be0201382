"""Documents and folders, through the command and `restore_file`."""

import gzip
import io
import shlex

import pytest

from chuviet import ChuvietWarning, InputError, Restorer, restore_file
from tests.formats.documents.word_files import docx, paragraph, parts_of
from tests.manual import output_of

CUES = "1\n00:00:01{0}000 --> 00:00:02{0}000\nCảm\nơn các\n\n2\n00:00:02{0}000 --> 00:00:03{0}000\nbạn.\n"
MARKED = {
    "a.html": "<script>let ten</script><input placeholder='Cảm ơn'>Cảm <b>ơ</b>n\r\ncác bạn.",
    "a.MD": "\ufeff# Cảm ơn\n\n`ten` [cảm ơn](ten)\n",
    "a.srt": CUES.format(","),
    "a.vtt": "WEBVTT\n\n" + CUES.format("."),
    "a.json": '{\n"ten": ["Cảm ơn"], "loai": {"ten": "cảm ơn"}}',
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def chuviet(*words):
    return output_of(shlex.join(["chuviet", *words]))


def save(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def tree(folder):
    files = (file for file in folder.rglob("[!.]*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes().decode() for file in files}


@pytest.mark.parametrize("name", MARKED)
def test_stripping_and_restoring_in_place(name, folder):
    save(folder, {name: MARKED[name]})
    chuviet("strip", "-i", name, "-o", name)
    assert tree(folder)[name].lstrip("\ufeff").isascii()
    chuviet("restore", "-i", name, "-o", name)
    assert tree(folder) == {name: MARKED[name]}


def test_a_word_document_through_a_pipe(run):
    result = run("normalize", "--format", "docx", stdin=docx(paragraph("ho", "à b", "i", "\u0300nh")))
    assert parts_of(result.stdout) == parts_of(docx(paragraph("hò", "a b", "ì", "nh")))


def test_a_word_document_on_a_pipe_is_told_its_option(run):
    result = run("strip", stdin=docx(paragraph("ten")))
    assert result.returncode == 1 and b"add --format docx" in result.stderr


def test_repair_changes_the_length_of_prose_and_no_markup(folder):
    def files(me, no, know):
        return {
            "a.html": f"<p id=ko>{me} <b>{no}</b>\r\n{know} nữa<script>ko</script>",
            "a.md": f"{me} **{no}** [{know}](ko) nữa\n\n    ko\n",
            "a.srt": f"1\n0:1 --> 0:2\n{me} <i>{no}</i>\n\n2\n0:2 --> 0:3\n{know} nữa\n",
            "a.json": f'{{"ko": "{me} {no}\\n{know} nữa"}}',
        }

    save(folder / "in", files("mk", "ko", "bít"))
    save(folder, {"a.docx": docx(paragraph("mk ", "ko", " bít nữa"))})
    chuviet("repair", "--fast", "-i", "in", "-o", "out")
    chuviet("repair", "--fast", "-i", "a.docx", "-o", "a.docx")
    assert tree(folder / "out") == files("mình", "không", "biết")
    expected = docx(paragraph("mình ", "không", " biết nữa"))
    assert parts_of((folder / "a.docx").read_bytes()) == parts_of(expected)


def test_a_json_name_may_hold_json_lines(folder):
    save(folder, {"rows.json": '{"a": "phở"}\n{"a": "bò"}\n', "one.json": '{"a": "phở"}\n'})
    assert chuviet("strip", "-i", "rows.json", "--column", "a") == '{"a": "pho"}\n{"a": "bo"}\n'
    assert chuviet("strip", "-i", "one.json", "--column", "a", "--into", "b") == '{"a": "phở", "b": "pho"}\n'


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("restore -i a.cpp", "source code.*--format text"),
        ("strip -i a.VCF", "a structure.*--format text"),
        ("strip -i a.doc", "save it as .docx"),
        ("strip -i a.pdf", "--wrapped"),
        ("segment -i a.html", "cannot stand in a document.*--format text"),
        ("restore --json -i a.docx", "cannot stand in a document; save its text"),
        ("restore --nbest 2 --wrapped -i a.txt", "--wrapped keeps"),
        ("strip -i a.html --column ten", "--column is for tables and JSON"),
        ("strip -i a.json --column ten --into b", "are for tables"),
        ("strip -i a.docx --bom -o b.docx", "--bom is for"),
        ("strip -i a.srt -o b.vtt", "is SRT and stays so"),
        ("strip -i a.docx -o b.txt", "is DOCX and stays so"),
        ("strip -i a.docx -o b.pdf", "is DOCX and stays so"),
        ("strip -i a.docx -o b.docm", "must end in .docx"),
        ("strip -i a.txt -o b.docx", "names a Word document"),
        ("strip -i a.txt -o word", "holds a Word document"),
        ("strip -i a.docx -o notes", "holds text"),
        ("restore -i word", "for a Word document, add --format docx"),
        ("strip --wrapped -i word", "add --format docx"),
        ("segment -i word", "for a Word document, save its text"),
        ("restore -i a.txt -o a.txt --review r.csv", "give the output another name"),
        ("restore -i in -o in --review r.csv", "give the output another name"),
        ("strip -i in", "name a folder for the results"),
        ("strip -i in -o a.txt", "is a file"),
        ("strip -i in -o in/out", "is inside"),
        ("strip -i in -o .", "among the inputs"),
        ("strip -i in -o out --format html", "known by their suffixes"),
    ],
)
def test_a_slip_is_refused_and_changes_nothing(command, message, folder):
    plain = dict.fromkeys(("a.cpp", "a.VCF", "a.doc", "a.pdf", "a.txt", "notes", "in/in/a.txt"), "ten\n")
    save(folder, {**MARKED, **plain, "a.docx": docx(paragraph("ten")), "word": docx("")})
    before = {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")}
    with pytest.raises(InputError, match=message):
        chuviet(*command.split())
    assert {file: file.is_file() and file.read_bytes() for file in folder.rglob("*")} == before


def test_format_text_reads_any_file_as_lines(folder):
    save(folder, {"a.cpp": "int tổng;\n", "a.html": "<tên>\n"})
    assert chuviet("strip", "-i", "a.cpp", "--format", "text") == "int tong;\n"
    assert chuviet("strip", "-i", "a.html", "--format", "text") == "<ten>\n"


def test_a_redirected_file_is_known_by_the_outputs_name(folder, run):
    save(folder, {"a.html": "<tên>tên"})
    assert output_of("chuviet strip -o a.html < a.html; cat a.html") == "<tên>ten"
    assert "would be emptied" in output_of("chuviet strip -o a.html < /dev/null 2>&1; test -s a.html")


def test_a_folder_goes_on_past_skipped_and_refused_files(folder, run):
    good = {"a.txt": "phở", "deep/er/b.md": "`bò` phở"}
    others = {"a.py": "", "old.doc": "", "t.csv": "a\nphở", ".git/a.txt": "", "bad.json": "{"}
    save(folder / "in", good | others)
    result = run("strip", "-i", "in", "-o", "out")
    assert tree(folder / "out") == {"a.txt": "pho", "deep/er/b.md": "`bò` pho"}
    assert result.returncode == 1
    said = result.stderr.decode()
    assert all(name in said for name in ("a.py", "t.csv", ".git", "bad.json, line 1", "as .docx"))
    assert said.endswith("2 files written, 4 skipped, 1 refused\n")


def test_a_folders_options_apply_where_they_have_a_use(folder):
    save(folder / "in", {"t.csv": "a,b\nphở,bò\n", "j.json": '[{"a": "phở", "b": "bò"}]', "a.md": "phở"})
    chuviet("strip", "-i", "in", "-o", "in", "--column", "a", "--wrapped")
    assert tree(folder / "in") == {
        "t.csv": "a,b\npho,bò\n",
        "j.json": '[{"a": "pho", "b": "bò"}]',
        "a.md": "pho",
    }


def test_a_second_run_replaces_only_what_the_first_left(folder):
    save(folder / "in", {"a.txt": "phở", "b.txt": "phở"})
    chuviet("strip", "-i", "in", "-o", "out")
    save(folder, {"in/a.txt": "bò", "out/b.txt": "my correction"})
    with pytest.raises(InputError, match="1 refused"):
        chuviet("strip", "-i", "in", "-o", "out")
    assert tree(folder / "out") == {"a.txt": "bo", "b.txt": "my correction"}


def test_restore_file_takes_paths_folders_and_open_files(folder):
    files = {"a.docx": docx(paragraph("Cam o", "n")), "t.csv": "a,b\ncam on,ten\n", "x.bin": ""}
    save(folder / "in", files | {"a.srt.gz": gzip.compress(b"0:1 --> 0:2\ncam on")})
    with pytest.warns(ChuvietWarning, match="skipped .*x.bin"):
        restore_file("in", folder / "out", column="a", fast=True)
    assert parts_of((folder / "out/a.docx").read_bytes()) == parts_of(docx(paragraph("Cảm ơ", "n")))
    assert (folder / "out/t.csv").read_text("utf-8") == "a,b\ncảm ơn,ten\n"
    assert gzip.decompress((folder / "out/a.srt.gz").read_bytes()).decode().endswith("cảm ơn")

    result = io.BytesIO()
    with (folder / "in/t.csv").open("rb") as file:
        restore_file(file, result, column="b", restorer=Restorer(phrases=["tẹn"]))
        assert result.getvalue().decode() == "a,b\ncam on,tẹn\n"
        file.seek(0)
        with pytest.raises(InputError, match=r"^t\.csv.* is a table"):
            restore_file(file, result)
