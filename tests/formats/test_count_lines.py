import gzip

import pytest

from chuviet import InputError
from chuviet.lm import NgramCounts

LINES = '{"s": "lập", "sum": 9, "next": {"tức": 5, "công": 2}}\n{"s": "tức", "sum": 5, "next": {"là": 5}}\n'
FORMS = {
    "as it is": LINES.encode(),
    "BOM and CRLF": LINES.replace("\n", "\r\n").encode("utf-8-sig"),
    "blank lines": ("\n" + LINES.replace("\n", "\n \n")).encode(),
    "no last line feed": LINES[:-1].encode(),
    "escapes": LINES.replace("ậ", "\\u1ead").encode(),
    "whole floats": LINES.replace("9", "9.0").encode(),
    "other keys": LINES.replace("}}", '}, "note": null}').encode(),
    "gzip": gzip.compress(LINES.encode()),
}


@pytest.mark.parametrize("name", ["counts.jsonl", "part-00000"])
@pytest.mark.parametrize("form", FORMS)
def test_forms_of_one_file(tmp_path, form, name):
    (tmp_path / name).write_bytes(FORMS[form])
    counts = NgramCounts(tmp_path / name)
    assert (counts.order, counts["lập"], counts["lập tức"], counts["tức là"]) == (2, 9, 5, 5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"s": "a", "sum": 3, "next": {"b"', "not valid JSON"),
        ("[" * 5000, "not valid JSON"),
        ("[1]", "needs a text"),
        ('{"text": "a"}', "needs a text"),
        ('{"s": "a", "next": {"b": -1}}', "whole numbers"),
        ('{"s": "a", "next": {"b": 1.5}}', "whole numbers"),
        ('{"s": "a", "next": {"b": true}}', "whole numbers"),
        ('{"s": "a", "next": {"b": NaN}}', "whole numbers"),
        ('{"s": "a", "sum": 1e30, "next": {}}', "whole numbers"),
        ('{"s": "a", "next": {"b c": 1}}', "one word"),
        ('{"s": "\\ud800", "next": {"b": 1}}', "not valid JSON"),
        ('{"s": "<s> <s>", "next": {"b": 1}}', "one <s>"),
    ],
    ids=lambda value: value[:40],
)
def test_refusals_name_the_line(tmp_path, line, cause):
    (tmp_path / "counts.jsonl").write_bytes((LINES + line).encode())
    with pytest.raises(InputError, match=f"counts.jsonl, line 3: .*{cause}"):
        NgramCounts(tmp_path / "counts.jsonl")


def test_no_counts_at_all(tmp_path):
    for content in ("", '{"s": "a", "sum": 0, "next": {"b": 0}}'):
        (tmp_path / "counts.jsonl").write_text(content)
        with pytest.raises(InputError, match="empty"):
            NgramCounts(tmp_path / "counts.jsonl")
