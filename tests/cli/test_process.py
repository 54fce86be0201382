"""A text command answers as a co-process, opens no connection, and leaves nothing however it is stopped."""

import os
import select
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.lm.samples import sentences, train

COMMANDS = {
    "restore": signal.SIGHUP,
    "strip": signal.SIGQUIT,
    "normalize": signal.SIGUSR1,
    "suggest": signal.SIGXCPU,
    "segment": signal.SIGINT,
    "ner": signal.SIGTERM,
    "lm score ../model.lm": signal.SIGALRM,
    "lm next ../model.lm": signal.SIGHUP,
    "neighbours ../vectors.txt": signal.SIGTERM,
}
# Python's audit events show any attempt at a connection. Native code's would show as an open socket.
WATCHED = """
import os, sys
sys.addaudithook(lambda event, details: event.startswith(("socket.", "subprocess.")) and os._exit(99))
from chuviet.cli import main
main()
"""
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@pytest.fixture
def home(tmp_path):
    """The only folder that a command knows: its home, cache, temporary and working folder."""
    train(sentences(1, 60), output=tmp_path / "model.lm")
    (tmp_path / "vectors.txt").write_text("2 2\nchao 1 0\nban 1 1\n")
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@contextmanager
def started(home, command, script=WATCHED, **options):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    env |= {"HOME": str(home), "TMPDIR": str(home), "PYTHONUNBUFFERED": ""}
    arguments = [sys.executable, "-c", script, *command.split()]
    with subprocess.Popen(arguments, cwd=home, env=env, bufsize=0, **PIPES | options) as process:
        try:
            yield process
        finally:
            process.kill()


def answer(process, feed, line=b"chao\n"):
    feed.write(line)
    assert select.select([process.stdout], [], [], 120)[0], "it waits for more input"
    return process.stdout.readline()


def feed_until_read(process):
    """More than a pipe holds, so the command has opened its output by the time this returns."""
    for _ in range(300):
        process.stdin.write(b" " * 1000 + b"chao\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_a_co_process_that_opens_no_connection(home, command):
    with started(home, command + " --threads 2" * ("neighbours" not in command)) as process:
        answers = {answer(process, process.stdin) for _ in range(4)}
        assert len(answers) == 1 and answers.pop().endswith(b"\n")
        assert not [fd for fd in Path(f"/proc/{process.pid}/fd").glob("*") if fd.is_socket()]
        assert (*process.communicate(timeout=120), process.returncode) == (b"", b"", 0)
    assert not list(home.iterdir())


def test_a_co_process_on_named_pipes(home):
    os.mkfifo(home / "in")
    with (
        started(home, "strip -i in -o /dev/stdout --threads 2") as process,
        (home / "in").open("wb", 0) as feed,
    ):
        assert [answer(process, feed, "bà\n".encode()) for _ in range(4)] == [b"ba\n"] * 4


@pytest.mark.parametrize(("command", "stop"), COMMANDS.items())
def test_a_stopped_command_leaves_nothing(home, command, stop):
    (home / "out.txt").write_text("old")
    with started(
        home, f"{command} -o out.txt", preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL)
    ) as process:
        feed_until_read(process)
        assert len(list(home.iterdir())) == 2
        process.send_signal(stop)
        process.send_signal(stop)
        assert process.wait(120) in (128 + stop, -stop) and process.stderr.read() == b""
    assert {path.name: path.read_text() for path in home.iterdir()} == {"out.txt": "old"}


def test_nohup_is_obeyed(home):
    with started(home, "strip", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)) as process:
        answer(process, process.stdin)
        process.send_signal(signal.SIGHUP)
        assert answer(process, process.stdin) == b"chao\n"


@pytest.mark.parametrize("from_the_start", [True, False])
@pytest.mark.parametrize(("last", "status", "left"), [(b"chao\n", 0, {"out": "\nban\n"}), (b"\xff\n", 1, {})])
def test_a_closed_standard_error_loses_only_messages(home, from_the_start, last, status, left):
    close = (lambda: os.close(2)) if from_the_start else None
    with started(home, "neighbours ../vectors.txt -o out", preexec_fn=close) as process:
        process.stderr.close()
        process.stdin.write(b"unknown\n" + last)
        process.stdin.close()
        assert process.wait(120) == status and process.stdout.read() == b""
    assert {path.name: path.read_text() for path in home.iterdir()} == left


@pytest.mark.parametrize("command", ["strip chao", "strip chao -o /dev/stdout", "lm info ../model.lm"])
def test_a_reader_that_has_gone(home, command):
    theirs, ours = os.pipe()
    os.close(theirs)
    with started(home, command, stdout=ours) as process:
        os.close(ours)
        assert (process.wait(120), process.stderr.read()) == (141, b"")


@pytest.mark.parametrize("module", ["typer", "chuviet._native"])
def test_ctrl_c_at_start_up(home, module):
    hook = f"lambda event, details: event == 'import' and details[0] == {module!r} and signal.raise_signal(2)"
    with started(home, "strip", f"import signal, sys; sys.addaudithook({hook})\n{WATCHED}") as process:
        assert (process.wait(120), process.stderr.read()) == (130, b"")


def test_standard_streams_that_are_the_input_or_a_log(home):
    file = home / "a.txt"
    file.write_text("old\n")
    for command, stream, mode, status in [
        ("strip -i a.txt", "stdout", "ab", 1),
        ("lm score ../model.lm -o a.txt", "stdin", "rb", 1),
        ("strip new -o /dev/stdout", "stdout", "ab", 0),
    ]:
        with file.open(mode) as opened, started(home, command, **{stream: opened}) as process:
            assert process.wait(120) == status
    assert file.read_text() == "old\nnew\n"
