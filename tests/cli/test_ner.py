import json

from chuviet import entities
from tests.training.tagger.samples import write_orders

TEXT = "Bà Lê Thị Mai làm ở UBND tỉnh Quảng Nam."


def test_a_line_for_each_line(run):
    result = run("ner", stdin=f"\ufeff{TEXT}\r\n\r\nxin chào".encode())
    lines = result.stdout.decode("utf-8-sig").splitlines()
    assert lines == ["Bà [PER Lê Thị Mai] làm ở [ORG UBND [LOC tỉnh Quảng Nam]].", "", "xin chào"]


def test_json_has_the_librarys_spans(run):
    answer = json.loads(run("ner", "--json", TEXT).stdout)
    assert answer["text"] == TEXT
    assert [(e["text"], e["start"], e["end"], e["label"]) for e in answer["entities"]] == [
        entity[:4] for entity in entities(TEXT)
    ]


def test_training_then_tagging_and_scoring(run, tmp_path):
    data, model = write_orders(tmp_path / "orders.jsonl", 120, 0), tmp_path / "orders.lm"
    trained = run("train", "ner", data, "-o", model, "--design", "CRF", "--epochs", 6, "--threads", 1)
    assert b"120 sentences with DRINK, FLAVOUR" in trained.stderr
    tagged = run("ner", "--model", model, "quan con sinh to bo nhe")
    assert tagged.stdout == b"quan con [DRINK sinh to [FLAVOUR bo]] nhe\n"


def test_bad_training_data_gives_its_file_and_line(run, tmp_path):
    (tmp_path / "bad.muc").write_text('xin chào\n<ENAMEX TYPE="PERSON">An\n', "utf-8")
    result = run("train", "ner", "bad.muc", "-o", "m.lm", cwd=tmp_path)
    assert result.returncode and b"bad.muc" in result.stderr and b"2" in result.stderr
    assert b"Traceback" not in result.stderr and not (tmp_path / "m.lm").exists()
