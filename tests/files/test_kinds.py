import gzip
import itertools
import sqlite3
import struct

import pytest
import xlsxwriter

from chuviet import InputError, LanguageModel
from chuviet._files import atomic_file, kind_of, read_blocks, read_lines
from chuviet.lm import NgramCounts
from tests.lm.samples import sentences, train

TEXT = sentences(1, 60)
TABLE = b"ten,dia chi\r\nAn,ha noi\r\nBinh,hue\r\n"


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """Files of every kind, each named for it."""
    folder = tmp_path_factory.mktemp("kinds")
    for name in ("model.lm", "model.arpa", "model.arpa.gz"):
        train(TEXT, output=folder / name)
    for name in ("counts.counts", "counts.jsonl", "counts.jsonl.xz"):
        NgramCounts(TEXT, 2).save(folder / name)
    with xlsxwriter.Workbook(folder / "workbook.xlsx") as workbook:
        workbook.add_worksheet().write("A1", "ten")
    database = sqlite3.connect(folder / "other.db")
    database.execute("create table t (a)")
    database.close()
    contents = {
        "text.txt": b"xin chao, ban\nhom nay, troi mua\n",
        "text.gz": gzip.compress(b"xin chao\n"),
        "text.utf16": "Việt Nam đất nước\n".encode("utf-16") * 50,
        "text.cp1258": "đâu cơ\n".encode("cp1258"),
        "table.csv": TABLE,
        "table.TSV": "ten\nAn\n".encode("utf-16"),
        "table.jsonl": b'{"ten": "An"}\n',
        "model.vec": b"1 2\nta 0.5 -1e-05\n",
        "model.bin": b"1 2\nta " + struct.pack("<2f", 0.5, 1) + b"\n",
        "model.glove": b"ta" + b" -0.125" * 25 + b"\n",
        "workbook.renamed": (folder / "workbook.xlsx").read_bytes(),
        "other.pdf": b"%PDF-1.4\n",
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return sorted(folder.iterdir())


def kind_in_name(path):
    return path.name.partition(".")[0]


def write(path, content, kind=None):
    with atomic_file(path, kind) as file:
        file.write(content)


def test_content_tells_the_kind(samples):
    assert [kind_of(path) for path in samples] == list(map(kind_in_name, samples))


def test_only_the_same_kind_replaces_a_file(samples, tmp_path, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda descriptor: None)
    for old, new in itertools.product(samples, repeat=2):
        path, kind = tmp_path / old.name, kind_in_name(new)
        path.write_bytes(old.read_bytes())
        if kind == kind_in_name(old):
            write(path, new.read_bytes(), kind)
            assert path.read_bytes() == new.read_bytes()
        else:
            with pytest.raises(InputError, match="choose another name"):
                write(path, new.read_bytes(), kind)
            assert path.read_bytes() == old.read_bytes()
    assert len(list(tmp_path.iterdir())) == len(samples)


def test_python_writers_keep_to_their_kind(tmp_path):
    corpus, counts, model = tmp_path / "corpus.txt", tmp_path / "a.counts", tmp_path / "a.lm"
    corpus.write_text("xin chao\n")
    NgramCounts(TEXT, 2).save(counts)
    train(TEXT, output=model)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for save, path in [
        (LanguageModel(model).save, corpus),
        (LanguageModel(model).save, counts),
        (NgramCounts(TEXT, 2).save, model),
        (lambda path: write(path, b"a writer that names no kind"), model),
    ]:
        with pytest.raises(InputError, match="would overwrite"):
            save(path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "kind", "first", "second"),
    [
        ("out.csv", "text", b"xin chao\ncam on\n", "xin chào\ncam on\n".encode()),
        ("scores.csv", "text", b"-1.5\n-2.25\n", b"-3.5\n-4.0\n"),
        ("next.tsv", "text", b"a\tb\nc\td\n", b"e\tf\n"),
        ("words.tsv", "text", b"-1\ta\n-2\ta\tb\n", b"-3\ta\n-4\ta\tb\n"),
        ("answers.jsonl", "text", b'{"text": "a"}\n', b'{"text": "b"}\n'),
        ("notes.csv", "lines", b"mot\nhai\n", b"ba\n"),
        ("export.txt", "table", TABLE, b"ma;ten\n1;An\n"),
        ("export.txt", "table", b"ten\nAn\n", b"ten\nBinh\n"),
        ("out.txt", "text", b"\\data\\\nngram 1=3\n", b"\\data\\\nngram 1=3\n"),
    ],
)
def test_an_output_with_a_misleading_name_or_look_is_written_again(tmp_path, name, kind, first, second):
    for content in (first, second):
        write(tmp_path / name, content, kind)
    assert (tmp_path / name).read_bytes() == second


def test_answers_between_tabs_do_not_pass_for_a_table(tmp_path):
    (tmp_path / "t.tsv").write_bytes(TABLE.replace(b",", b"\t"))
    with pytest.raises(InputError, match="holds a table"):
        write(tmp_path / "t.tsv", b"nam\ttrung\tbac\n", "text")


def test_binary_input_is_not_called_utf16(samples):
    for path in samples:
        if kind_in_name(path) == "other":
            with pytest.raises(InputError, match="is not text"):
                list(read_lines(path))


@pytest.mark.parametrize("size", [1, 1 << 16])
@pytest.mark.parametrize("content", [b"ten\nL\xea V\xe2n, Vi\xea\xf2t", "ten\nLê Vân, Việt".encode()])
def test_a_code_page_or_our_output_from_it(tmp_path, content, size):
    (tmp_path / "a").write_bytes(content)
    assert b"".join(read_blocks(tmp_path / "a", "cp1258", size=size)).decode() == "ten\nLê Vân, Việt"
