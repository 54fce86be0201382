import json

import pytest

from chuviet import WordVectors


@pytest.fixture
def vectors(tmp_path):
    (tmp_path / "v.txt").write_text("4 2\nHà_Nội 1 0\nHuế 4 3\nphở 0 1\n\x1b[2J -1 0\n", "utf-8")
    return tmp_path / "v.txt"


def test_neighbours_come_a_line_for_each_word(run, vectors):
    result = run("neighbours", vectors, stdin="hà nội\r\n\nVinh\n".encode())
    assert result.stdout.decode() == "Huế\tphở\t\\x1b[2J\n\n\n"
    assert (result.returncode, result.stderr) == (0, b"chuviet: warning: 'Vinh' has no vector\n")


def test_json(run, vectors):
    found = json.loads(run("neighbours", vectors, "Hà Nội", "-k", 1, "--json").stdout)
    assert found == {"text": "Hà Nội", "neighbours": [{"text": "Huế", "score": 0.8}]}


def test_converting(run, vectors, tmp_path):
    assert run("neighbours", vectors, "--save", tmp_path / "v.bin").returncode == 0
    assert (tmp_path / "v.bin").read_bytes().startswith("4 2\nHà_Nội ".encode() + b"\0\0\x80\x3f\0\0\0\0\n")
    assert b"also an input" in run("neighbours", vectors, "--save", vectors).stderr


def test_the_wrong_width_gives_the_file_and_line(run, vectors):
    vectors.write_text("2 2\na 1 2\nb 1 2 3\n")
    result = run("neighbours", vectors, "a")
    assert (result.returncode, result.stdout) == (1, b"")
    assert result.stderr.decode().startswith(
        f"chuviet: error: {vectors}, line 3: 'b' has a vector of width 3"
    )
    assert result.stderr.count(b"\n") == 1


@pytest.mark.parametrize(("method", "library"), [("fastText", "gensim"), ("GloVe", "torch")])
def test_training_on_raw_text(run, tmp_path, method, library):
    pytest.importorskip(library)
    output = tmp_path / "v.txt"
    options = "--method", method, "--width", 4, "--epochs", 1, "--lowercase", "-o", output
    result = run("train", "embeddings", "-", *options, stdin="Sinh viên ở Hà Nội.\n".encode() * 5)
    assert result.stderr.decode() == f"{output}: 4 words of width 4\n"
    assert WordVectors.load(output).words == ["sinh_viên", "ở", "hà_nội", "."]
