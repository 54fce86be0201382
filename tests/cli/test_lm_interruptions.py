"""A training run that cannot finish keeps the old model."""

import resource
import signal
import subprocess
import sys

import pytest

from tests.lm.samples import sentences, write_lines

OLD = b"\\data\\\nngram 1=3\n"
# Holds the command just before its output is complete.
PAUSED = """
import os
from chuviet.cli import main
def pause(descriptor):
    print("writing", flush=True)
    os.read(0, 1)
os.fsync = pause
main()
"""


@pytest.fixture
def corpus(tmp_path):
    return write_lines(tmp_path / "corpus.txt", sentences(1, 3000, words=500))


def names(folder):
    return {path.name for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("name", "options", "limit"),
    [
        ("model.lm", [], 100),
        ("model.lm", [], 20_000),
        ("model.lm", ["--compact"], 20_000),
        ("model.lm", ["--memory", "300K"], 20_000),
        ("model.arpa", [], 200_000),
    ],
)
def test_a_full_disk(run, tmp_path, corpus, name, options, limit):
    (tmp_path / name).write_bytes(OLD)

    def restrict():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    env = {"PYTHONDONTWRITEBYTECODE": "1"}
    result = run("lm", "train", corpus, "-o", tmp_path / name, *options, env=env, preexec_fn=restrict)
    message = result.stderr.decode().splitlines()[-1]
    assert result.returncode == 1
    assert message.startswith("chuviet: error: cannot write") and message.count("cannot") == 1
    assert (tmp_path / name).read_bytes() == OLD
    assert names(tmp_path) == {corpus.name, name}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("name", ["model.lm", "model.arpa"])
def test_a_signal_while_writing(tmp_path, corpus, name, stop):
    (tmp_path / name).write_bytes(OLD)
    command = [sys.executable, "-c", PAUSED, "lm", "train", corpus, "-o", tmp_path / name]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        assert process.stdout.readline() == b"writing\n"
        process.send_signal(stop)
        assert process.wait(60) == (-stop if stop == signal.SIGKILL else 128 + stop)
        assert b"Traceback" not in process.stderr.read()
    assert (tmp_path / name).read_bytes() == OLD
    assert stop == signal.SIGKILL or names(tmp_path) == {corpus.name, name}


def test_ctrl_c_while_reading(tmp_path, corpus):
    command = [sys.executable, "-c", PAUSED, "lm", "train", "-", "-o", tmp_path / "model.lm"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(corpus.read_bytes() * 30)  # returns once nearly all of it has been read
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stderr.read().strip() == b""
    assert names(tmp_path) == {corpus.name}
