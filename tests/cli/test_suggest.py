import json

import pytest

from chuviet import Suggester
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
    [
        (["-k", 0], "k must"),
        (["--length", 0], "length"),
        (["--model", "absent.lm"], "absent.lm"),
        (["--history", "absent.txt"], "absent.txt"),
        (["--block", "absent.txt"], "absent.txt"),
    ],
)
def test_bad_options_fail_even_without_input(run, arguments, cause):
    assert_one_error(run("suggest", *arguments), cause)


def test_keys_and_blocked_words(run, tmp_path):
    (tmp_path / "block.txt").write_text("\ufeffHỌC\r\n\r\n", "utf-8")
    options = "suggest", "-k", 1, "--complete", "--keys", "auto", "--fast"
    texts = "tôi đi hoj", "cảm o7n", "đồ khốn ki"
    assert run(*options, "--allow-offensive", *texts).stdout.decode() == "học\nơn\nkiếp\n"
    blocked = run(*options, "--block", tmp_path / "block.txt", *texts).stdout.decode().splitlines()
    assert blocked[0].startswith("h") and blocked[1] == "ơn" and not {"học", "kiếp"} & set(blocked)


def test_a_history_of_text_and_of_learned_words(run, tmp_path):
    text, saved, suggester = tmp_path / "letters.txt", tmp_path / "me.words", Suggester()
    text.write_text("\ufeffMai tôi sang nhà bác Khuyếch.\r\n" * 20, "utf-8")
    suggester.learn("Con mèo tên là Zorro.")
    suggester.save(saved)
    history = "--history", text, "--history", saved
    result = run("suggest", "-k", 1, "--complete", *history, "Toi sang nha bac ", "Goi Zor")
    assert result.stdout.decode() == "Khuyếch\nZorro\n"
    assert_one_error(run("suggest", *history, "xin", "-o", text), "also an input")
    saved.write_bytes(damaged := saved.read_bytes()[:-9])
    assert_one_error(run("suggest", *history, "xin"), "me.words", "truncated")
    assert saved.read_bytes() == damaged


@pytest.mark.parametrize("name", ["chat.json", "chat.csv", "chat.xml"])
def test_a_history_that_is_not_plain_text_is_refused(run, tmp_path, name):
    (tmp_path / name).write_text("sender xin chao", "utf-8")
    assert_one_error(run("suggest", "--fast", "--history", tmp_path / name, "xin"), name, "plain text")
