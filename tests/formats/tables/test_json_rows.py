import json
import random

import pytest

from chuviet import InputError
from chuviet.formats import _file_job
from tests.formats.tables.table_editing import capitals, edited


@pytest.fixture
def edit(tmp_path):
    def edit(content, name="rows.jsonl", **options):
        (tmp_path / name).write_bytes(content.encode())
        return edited(tmp_path / name, **options).read_bytes().decode()

    return edit


@pytest.mark.parametrize("seed", range(12))
def test_random_rows_are_what_the_json_module_would_write(edit, monkeypatch, seed):
    chance = random.Random(seed)
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", chance.choice([7, 1 << 16]))

    def text():
        return "đ" + "".join(chance.choices(["a", "=", '"', "\\", "\n", "\r", "😀", "}", '"text":'], k=4))

    def row():
        values = [text(), text(), None, 7, 1.5, {"text": text()}, [text()]]
        return {
            key: chance.choice(values) for key in chance.sample(["text", "id", "z"], chance.randint(0, 3))
        }

    style = {"ensure_ascii": seed % 2 == 0, "separators": chance.choice([(",", ":"), (", ", ": ")])}
    ending = chance.choice(["\n", "\r\n", "\n\n"])

    def written(rows):
        return "".join(json.dumps(row, **style) + ending for row in rows)

    def result(row, otherwise):
        return capitals(row["text"]) if isinstance(row["text"], str) else otherwise

    rows = [row() for _ in range(60)]
    changed = [row | {"text": result(row, row["text"])} if "text" in row else row for row in rows]
    added = [row | {"new": result(row, None)} if "text" in row else row for row in rows]
    assert edit(written(rows)) == written(changed)
    assert edit(written(rows), into="new") == written(added)


def test_a_path_reaches_nested_strings(edit):
    def line(change, **more):
        chat = [{"to": {"x": "}"}, "text": change("c")}, {"text": None}, {"text": change('d"]')}]
        row = {"who": {"ids": [1], "text": change("a")}, "tags": [change("b")], "chat": chat, "text": "e"}
        return json.dumps(row | more) + '\n{"who": 1}\n'

    paths = ["who.text", "tags[]", "chat[].text"]
    assert edit(line(str) * 2, column=paths) == line(capitals) * 2
    assert edit(line(str), column=paths, into=["x", "y", "z"]) == line(str, x="A", y=["B"], z=["C", 'D"]'])


def test_other_values_keep_their_spelling_and_the_format_needs_no_suffix(edit):
    line = '\ufeff{ "n" : 1.50, "big": 1e999, "Text":"%s\\ud83d" ,"z":"\\/"}'
    assert edit(line % "a", name="rows") == line % "A"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"id": 1}\n{"body": "a"}\n', "the columns are 'id', 'body'"),
        ('{"text": "a"}\n{"text": "b\n', "line 2: not valid JSON"),
        ('[{"text": "a"}]\n', "line 1: JSON Lines has one whole object"),
        ('{\n"text": "a"\n}\n', "line 1: JSON Lines has one whole object"),
        ('{"text": "a",}\n', "line 1: JSON Lines has one whole object"),
        ('{"text": "a", "text": "b"}\n', "could be"),
        ('{"text": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_errors_name_the_cause(edit, content, message):
    with pytest.raises(InputError, match=message):
        edit(content)


def test_a_key_may_be_named_without_marks_if_only_one_fits(edit):
    assert (
        edit('{"địa chỉ": "a"}\n{"Địa chỉ": "b"}\n', column="dia chi")
        == '{"địa chỉ": "A"}\n{"Địa chỉ": "B"}\n'
    )
    assert edit('{"ma": "a"}\n{"má": "b"}\n', column="ma") == '{"ma": "A"}\n{"má": "b"}\n'
    for content in ('{"má": "a", "mã": "b"}\n', '{"má": "a"}\n{"ma": "b"}\n'):
        with pytest.raises(InputError, match="could"):
            edit(content, column="ma")
