import gzip
import json
import os
import pty
import signal
import struct
import subprocess
import sys

import pytest

from chuviet.tasks.restorer._model import BUNDLED_NGRAMS

RESTORE = [sys.executable, "-m", "chuviet", "restore", "--fast"]


def assert_one_error(result, *causes):
    message = result.stderr.decode()
    assert result.returncode == 1
    assert message.startswith("chuviet: error:") and message.count("\n") == 1
    assert all(cause in message for cause in causes), message


@pytest.mark.parametrize("mode", [[], ["--fast"], ["--search", "viterbi"], ["--beam", "3"]])
def test_arguments_are_lines_in_any_locale(run, mode):
    result = run("restore", *mode, "xin chao", "cam on ban", env={"LC_ALL": "C"})
    assert result.stdout.decode() == "xin chào\ncảm ơn bạn\n"


def test_a_file_keeps_every_other_byte_and_may_be_its_own_output(run, tmp_path):
    file = tmp_path / "text.txt"
    file.write_bytes("\ufeffxin chao\r\n\r\n  cam on\tban\0".encode())
    assert run("restore", "-i", file, "-o", file).returncode == 0
    assert file.read_bytes() == "\ufeffxin chào\r\n\r\n  cảm ơn\tbạn\0".encode()
    assert list(tmp_path.iterdir()) == [file]


def test_compressed_and_other_encodings(run):
    assert run("restore", "--fast", stdin=gzip.compress(b"xin chao")).stdout == "xin chào".encode()
    assert run("strip", "--encoding", "utf-16", stdin="xin chào".encode("utf-16")).stdout == b"xin chao"


def test_json_and_nbest_give_a_line_for_each_line(run):
    lines = run("restore", "--json", "--nbest", 3, stdin="😀 viet nam\n\n".encode()).stdout.splitlines()
    first, empty = map(json.loads, lines)
    assert (first["text"], empty["text"]) == ("😀 việt nam", "")
    assert [(word["start"], word["end"]) for word in first["syllables"]] == [(2, 6), (7, 10)]
    assert len(first["alternatives"]) == 3
    assert len(set(run("restore", "--fast", "--nbest", 4, "ban").stdout.split(b"\t"))) == 4


def test_strip_and_normalize(run):
    assert run("strip", "Đường phố ñ").stdout.decode() == "Duong pho ñ\n"
    assert run("normalize", "--tones", "modern", "Ða hòa").stdout.decode() == "Đa hoà\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"mot\nhai \xff\n", "line 2"),
        ("mot hai".encode("utf-16"), "UTF-16"),
        ("mot hai".encode("utf-16-le"), "UTF-16"),
    ],
)
def test_bad_text_leaves_the_output_alone(run, tmp_path, content, cause):
    file = tmp_path / "bad.txt"
    file.write_bytes(content)
    assert_one_error(run("restore", "--fast", "-i", file, "-o", file), "bad.txt", cause)
    assert file.read_bytes() == content
    assert list(tmp_path.iterdir()) == [file]


def test_missing_files_are_named(run, tmp_path):
    for option in ("-i", "--model", "--phrases"):
        assert_one_error(run("restore", "--fast", option, tmp_path / "absent"), "absent", "No such file")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:5000], "truncated"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "corrupt"),
        (lambda data: data[:8] + struct.pack("<I", 99) + data[12:], "upgrade"),
    ],
)
def test_a_damaged_model_is_refused(run, tmp_path, damage, cause):
    model = tmp_path / "model.lm"
    model.write_bytes(damage(BUNDLED_NGRAMS.read_bytes()))
    assert_one_error(run("restore", "--model", model, "xin chao"), "model.lm", cause)


def test_a_closed_pipe_ends_quietly(tmp_path):
    file = tmp_path / "long.txt"
    file.write_text("xin chao\n" * 100_000)
    with subprocess.Popen([*RESTORE, "-i", file], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_each_line_is_answered_at_once_and_ctrl_c_ends_quietly():
    with subprocess.Popen(
        RESTORE, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        for _ in range(3):
            process.stdin.write(b"xin chao\n")
            process.stdin.flush()
            assert process.stdout.readline() == "xin chào\n".encode()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 130
        assert b"Traceback" not in process.stderr.read()


def test_a_terminal_highlights_doubtful_syllables(run):
    arguments = ["--min-confidence", "0.95", "Viet Nam. Ma"]
    ours, theirs = pty.openpty()
    subprocess.run([*RESTORE, *arguments], stdout=theirs, env=os.environ | {"NO_COLOR": ""}, check=True)
    shown = os.read(ours, 1000).decode()
    os.close(ours)
    os.close(theirs)
    assert shown.startswith("Việt Nam. \x1b[") and "Ma\x1b[0m" in shown
    assert run("restore", "--fast", *arguments).stdout.decode() == "Việt Nam. Ma\n"


def test_the_fast_restorer_imports_no_heavy_library(run):
    imported = run("restore", "--fast", "xin chao", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.decode()
    assert {"numpy", "onnxruntime", "torch", "rich"}.isdisjoint(imported.split())


def test_eval_reports_accuracy_confusions_and_bleu(run, tmp_path):
    gold, output = tmp_path / "gold.txt", tmp_path / "output.txt"
    gold.write_text("tôi mua một cái bàn\r\nxin chào các bạn nhé\r\n", "utf-8-sig")
    output.write_text("tôi mua một cái bạn\nxin chào các bạn nhé\n", "utf-8")
    report = json.loads(run("eval", "restore", gold, output, "--json", "--bleu").stdout)
    assert (report["syllable_accuracy"], report["sentence_accuracy"]) == (90, 50)
    assert report["confusions"] == [{"expected": "bàn", "found": "bạn", "count": 1}]
    assert report["bleu"] == pytest.approx(100 * (9 / 10 * 7 / 8 * 5 / 6 * 3 / 4) ** 0.25, abs=0.01)
    assert json.loads(run("eval", "restore", gold, "--json").stdout)["syllables"] == 10
    output.write_text("tôi\n", "utf-8")
    assert_one_error(run("eval", "restore", gold, output), "gold.txt", "line 1")


@pytest.mark.parametrize(
    "command", [("restore", "--model"), ("restore", "--phrases"), ("suggest", "--model")]
)
def test_the_output_may_not_replace_a_model_or_list(run, tmp_path, command):
    file = tmp_path / "mine"
    file.write_text("precious")
    assert_one_error(run(*command, file, "-o", file, "toi"), "also an input")
    assert file.read_text() == "precious"


def test_lines_that_would_be_misread_are_refused(run):
    assert_one_error(run("restore", "--fast", "--json", stdin=b"mot\rhai\r"), "CR alone")
    assert_one_error(run("restore", "--fast", "--nbest", 2, "mot\thai"), "--json")
    assert run("restore", "--fast", stdin=b"xin chao\rcam on\r").stdout.decode() == "xin chào\rcảm ơn\r"


@pytest.mark.parametrize("stream", [0, 1])
def test_a_closed_stream(run, stream):
    assert_one_error(run("strip", preexec_fn=lambda: os.close(stream)), "is closed")
