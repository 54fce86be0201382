import json

import pytest

GOLD = "ngư_dân tỉnh Bình_Định\nhọc_sinh đi học\n"


def test_segment_copies_every_other_byte(run):
    text = "\ufeffngư_dân, học_sinh\r\n\r\nhoc_sinh\tHÀ_NỘI"
    assert run("segment", stdin=text.replace("_", " ").encode()).stdout.decode() == text


def test_joiner_separate_and_words(run, tmp_path):
    (tmp_path / "words").write_bytes("\ufeffđi ăn phở\r\n\r\nC++\r\n".encode())
    result = run("segment", "đi ăn phở, C++", "--joiner", "+", "--separate", "--words", tmp_path / "words")
    assert result.stdout.decode() == "đi+ăn+phở , C++\n"


def test_json(run):
    lines = run("segment", "--json", "😀 học sinh", "").stdout.splitlines()
    words = [{"start": 0, "end": 1, "text": "😀"}, {"start": 2, "end": 10, "text": "học sinh"}]
    assert list(map(json.loads, lines)) == [
        {"text": "😀 học sinh", "words": words},
        {"text": "", "words": []},
    ]


def test_column(run):
    table = 'id,note\nhọc sinh,"học sinh, học\nsinh"\n'
    result = run("segment", "--column", "note", stdin=table.encode())
    assert result.stdout.decode() == 'id,note\nhọc sinh,"học_sinh, học\nsinh"\n'


def test_train_then_evaluate(run, tmp_path):
    gold, model = tmp_path / "gold", tmp_path / "model"
    gold.write_text("học sinh+đi học\n", "utf-8")
    assert b"1 sentence\n" in run("train", "segmenter", gold, "--joiner", "+", "--full", "-o", model).stderr
    result = run("eval", "segment", gold, "--joiner", "+", "--model", model, "--case", "upper", "--json")
    assert json.loads(result.stdout)["f1"] == 100


def test_evaluate_another_tools_output(run, tmp_path):
    (tmp_path / "gold").write_text(GOLD, "utf-8")
    found = b"ngu dan tinh Binh_Dinh\nhoc_sinh di hoc\n"
    result = run("eval", "segment", tmp_path / "gold", "-", "--strip", "--json", stdin=found)
    assert json.loads(result.stdout) == {
        "precision": 71.43, "recall": 83.33, "f1": 76.92, "words": 6, "sentences": 2, "altered_sentences": 0,
    }  # fmt: skip


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["segment", "--json", "--separate"], b"", "no use"),
        (["segment", "--model", "gold"], b"", "not a segmenter"),
        (["segment", "--words", "gold", "-o", "gold"], b"", "would overwrite it"),
        (["train", "segmenter", "gold", "-o", "gold"], b"", "would overwrite it"),
        (["train", "segmenter", "-", "-o", "new"], b"a_b\n\xff", "line 2"),
        (
            ["train", "segmenter", "-", "-o", "new"],
            b'{"text": "a b", "entities": []}',
            "line 1: this sentence",
        ),
        (["eval", "segment", "gold", "-"], b"a_b", "2 gold sentences and 1"),
    ],
)
def test_bad_input(run, tmp_path, arguments, stdin, message):
    (tmp_path / "gold").write_text(GOLD, "utf-8")
    result = run(*arguments, stdin=stdin, cwd=tmp_path)
    assert result.returncode
    assert message in result.stderr.decode()
    assert b"Traceback" not in result.stderr
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == [GOLD]
