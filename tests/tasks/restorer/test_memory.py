import csv
import json
import pickle
import random
import unicodedata

import pytest
import xlsxwriter

from chuviet import InputError, Restorer, strip
from chuviet.tasks.restorer import _memory


@pytest.fixture
def remembering(tmp_path):
    def remembering(*rows, **options):
        rows = [("", row) if isinstance(row, str) else row for row in rows]
        with (path := tmp_path / "memory.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("input", "result"), *rows])
        return Restorer(memory=path, **{"fast": True} | options)

    return remembering


@pytest.mark.parametrize(
    "expected",
    [
        "Lê Thị Thũy",
        "LÊ THỊ THŨY",
        "\ufeff  lê  thị thũy. \r",
        '"Lê - Thị, Thũy!"',
        "Xin chào. Lê Thị Thũy. Cảm ơn bạn.",
        "xin chào\nLê Thị Thũy\n",
    ],
)
def test_the_same_letters_get_the_users_marks(remembering, expected):
    restorer = remembering(("Le Thi Thuy", "lê thị Thũy"))
    assert restorer.restore(strip(expected)) == restorer.analyze(strip(expected)).text == expected


@pytest.mark.parametrize("text", ["le-thi-thuy", "le.thi.thuy@x.vn", "{le} {thi} {thuy}"])
def test_what_must_not_change_is_no_match(remembering, text):
    assert remembering("Lê Thị Thũy").restore(text) == text


def test_typed_marks_stay_unless_the_user_corrected_those_very_marks(remembering):
    restorer = remembering("Lê Thị Thũy", ("chia sẽ", "chia sẻ"), "hòa bính")
    assert restorer.restore(["Lê Thị Thúy", "Lê Thi Thuy", "Chia sẽ", "chìa se", "hoà binh"])[:3] == [
        *("Lê Thị Thúy", "Lê Thị Thũy", "Chia sẻ")
    ]
    assert restorer.restore("chìa se").startswith("chìa") and restorer.restore("hoà binh") == "hoà bính"
    decomposed = unicodedata.normalize("NFD", "Lê Thi Thuy")
    assert restorer.restore(decomposed) == unicodedata.normalize("NFD", "Lê Thị Thũy")


def test_any_corrected_line_comes_back_and_only_marks_change(remembering):
    chance = random.Random(0)
    pieces = [
        "Thũy",
        "đẹp",
        "HÒA",
        "quỳ",
        "500đ",
        "Q.Bà",
        "ö",
        "😀",
        "=",
        "'",
        "1",
        ".",
        ",",
        "\t",
        "x²",
        "が",
    ]
    lines = [
        "".join(chance.choice(pieces) + chance.choice(["", " ", " "]) for _ in range(6)) for _ in range(300)
    ]
    lines = [f"{line} số {number}" for number, line in enumerate(lines)]
    restorer = remembering(*((strip(line), line) for line in lines))
    assert restorer.restore(list(map(strip, lines))) == lines
    for line in lines[:60]:
        result = restorer.analyze(strip(line), nbest=2)
        assert (result.text, result.alternatives) == (line, [(line, 1.0)])
        for other in (unicodedata.normalize("NFD", line), f"xin chao. {strip(line)}", line.upper()):
            assert strip(restorer.restore(other)) == strip(other)
            assert restorer.analyze(other).text == restorer.restore(other)


def test_rows_that_disagree_narrow_the_choice_and_stay_doubtful(remembering):
    result = remembering("Lê Thị Thũy", "Lê Thị Thủy").analyze("Le Thi Thuy", nbest=5)
    assert [text for text, _ in result.alternatives] == ["Lê Thị Thủy", "Lê Thị Thũy"]
    assert [syllable.confidence == 1 for syllable in result.syllables] == [True, True, False]
    outvoted = remembering(*["Lê Thị Thũy"] * 500, "Lê Thị Thủy").analyze("Le Thi Thuy")
    assert outvoted.text == "Lê Thị Thũy" and outvoted.syllables[-1].confidence <= 0.9
    assert remembering("Lê Hòa", "Lê Hoà").analyze("Le Hoa").syllables[-1].confidence == 1


@pytest.mark.parametrize("fast", [True, False])
def test_elsewhere_it_is_evidence_and_forces_nothing(remembering, fast):
    for name in ("Trần Thị Thủy", "Trần Thị Thùy"):
        restorer = remembering(name, "cám ợn", "bán", fast=fast)
        assert restorer.restore("TRAN THI THUY chuyen tien") == f"{name.upper()} chuyển tiền"
    assert restorer.restore("xin cam on ban rat nhieu") == "xin cảm ơn bạn rất nhiều"


def test_any_table_with_a_result_column_serves(tmp_path):
    (tmp_path / "a.csv").write_text("Khách\n\nid;Result\n1;Thũy\n2;\n", encoding="utf-8-sig")
    (tmp_path / "b.txt").write_text("result\tinput\r\nHõa\tHoa\r\n", encoding="utf-16")
    (tmp_path / "c.jsonl").write_text(json.dumps({"input": "Lan", "result": "Lãn"}) + "\n")
    with xlsxwriter.Workbook(tmp_path / "d.xlsx") as workbook:
        workbook.add_worksheet().write("A1", "notes")
        workbook.add_worksheet().write_column("B2", ["result", "Mãi\nDụng", 12])
    restorer = Restorer(fast=True, memory=sorted(tmp_path.iterdir()))
    for file in list(tmp_path.iterdir()):
        file.unlink()
    expected = ["Thũy", "Hõa", "Lãn", "Mãi", "Dụng"]
    assert pickle.loads(pickle.dumps(restorer)).restore(list(map(strip, expected))) == expected


@pytest.mark.parametrize("result", ["Lê Thị Thúi", "Lê Thị", "Lê Thị Thúy 2", "Lê Th? Thúy"])
def test_a_result_with_other_letters_is_refused_by_its_number(remembering, result):
    with pytest.raises(InputError, match=r"memory.csv, line 3: the result .* has other letters"):
        remembering("xin chào", ("Le Thi Thuy", result))


def test_other_bad_memories_are_refused(remembering, tmp_path, monkeypatch):
    (file := tmp_path / "names.csv").write_text("id,ten\n1,An\n")
    with pytest.raises(InputError, match="no column is named 'result'; the columns are 'id', 'ten'"):
        Restorer(fast=True, memory=file)
    with pytest.raises(InputError, match="cannot read"):
        Restorer(fast=True, memory=tmp_path / "none.xlsx")
    monkeypatch.setattr(_memory, "MAX_CHARACTERS", 10)
    with pytest.raises(InputError, match=r"line 3: .* limit"):
        remembering("xin chào", "xin chào")
