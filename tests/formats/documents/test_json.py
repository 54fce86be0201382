import json

import pytest
from hypothesis import given, strategies as st

from chuviet import InputError
from tests.formats.documents.document_editing import edited, read, replacing, texts

ORDERS = json.dumps(
    {
        "ten": "a",
        "don": [{"Ghi chú": "b", "hang": {"ten": "c"}}, [], {"Ghi chú": ["d", 1, {}, "e"]}],
        "x.y": "f",
    }
)
VALUES = st.recursive(
    st.none() | st.integers() | st.text('eé ,:"\\\n{[😀'),
    lambda inner: st.lists(inner) | st.dictionaries(st.text('e"\\:'), inner),
    max_leaves=8,
)


def test_places_are_paths():
    assert [place for place, _ in read(ORDERS, "json")] == [
        "ten", "don[0].Ghi chú", "don[0].hang.ten", "don[2].Ghi chú[0]", "don[2].Ghi chú[3]", "x.y",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["ten"], "a"),
        (["don"], "bcde"),
        (["DON.ghi chu", "x.y"], "bdef"),
        (["$.don[*].hang.ten"], "c"),
        (["hang.ten"], "c"),
        (["*.*.ten"], "c"),
    ],
)
def test_paths_choose_the_strings(paths, expected):
    assert "".join(texts(ORDERS, "json", column=paths)) == expected


def test_a_wrong_or_ambiguous_path_lists_the_real_ones():
    with pytest.raises(InputError, match=r"the paths are 'ten', 'don\.Ghi chú', 'don\.hang\.ten'"):
        texts(ORDERS, "json", column=["name"])
    with pytest.raises(InputError, match=r"could be 'a\.ten', 'b\.ten'"):
        texts('{"a": {"ten": "x"}, "b": {"ten": "y"}}', "json", column=["ten"])


@given(VALUES, st.booleans(), st.sampled_from([None, 1]))
def test_values_change_as_they_would_in_a_parsed_document(value, is_ascii, indent):
    def change(item):
        if isinstance(item, dict):
            return {key: change(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return list(map(change, item))
        return item.replace("e", 'ê"') if isinstance(item, str) else item

    assert json.loads(edited(json.dumps(value, ensure_ascii=is_ascii, indent=indent), "json", change)) == (
        change(value)
    )


def test_the_spelling_is_kept():
    marked = replacing(ten="tên")
    assert edited('\ufeff[ 1.50,"ten \\/" ]\r\n', "json", marked) == '\ufeff[ 1.50,"tên \\/" ]\r\n'
    assert edited('["ten \\u00E0 \\ud83d"]', "json", marked) == '["t\\u00ean \\u00E0 \\ud83d"]'


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ('{\n"a": "b",\n"c" 1}', "line 3, column 5: not valid JSON"),
        ('["a', "line 1, column 2: not valid JSON: unterminated string$"),
        ("[" * 201 + "]" * 201, "limit of 200 levels"),
        ("[" * 100_000, "limit of 200 levels"),
    ],
    ids=range(4),
)
def test_broken_json_is_refused(source, message):
    with pytest.raises(InputError, match=message):
        texts(source, "json")


@pytest.mark.parametrize("indent", [None, 1])
def test_json_inside_a_string_keeps_its_keys(indent):
    def source(value):
        inner = [{"ten": value, "tên ten": json.dumps({"ten": [value]})}]
        return json.dumps([json.dumps(inner, indent=indent), f'noi "{value}": a'])

    assert edited(source("ten"), "json", lambda text: text.replace("ten", "TEN")) == source("TEN")
