import json

import pytest

from tests.cli.test_text_commands import assert_one_error
from tests.lm.samples import train


def test_a_line_for_each_line(run):
    result = run("suggest", "-k", 3, "--threads", 2, stdin=b"toi yeu viet\r\n\nxin cam", env={"LC_ALL": "C"})
    rows = [line.split("\t") for line in result.stdout.decode().splitlines()]
    assert [len(row) for row in rows] == [3, 3, 3]
    assert (rows[0][0], rows[2][0]) == ("nam", "ơn")


def test_json(run):
    found, nothing = map(
        json.loads, run("suggest", "--json", "--complete", "xin ch", "qqq").stdout.splitlines()
    )
    assert found["text"] == "xin ch"
    assert found["suggestions"][0]["text"] == "chào" and 0 < found["suggestions"][0]["score"] <= 1
    assert nothing == {"text": "qqq", "suggestions": []}


def test_files_and_an_arpa_model(run, tmp_path):
    model, source, output = tmp_path / "model.arpa", tmp_path / "in.txt", tmp_path / "out.txt"
    train(["to be or not to be"] * 3).save(model)
    source.write_text("to be\n")
    run("suggest", "--model", model, "-i", source, "-o", output, "-k", 1, "--length", 2)
    assert output.read_text() == "or not\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["-k", 0], "k must"), (["--length", 0], "length"), (["--model", "absent.lm"], "absent.lm")],
)
def test_bad_options_fail_even_without_input(run, arguments, cause):
    assert_one_error(run("suggest", *arguments), cause)
