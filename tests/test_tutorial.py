"""The tutorial's commands print what it says they print."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

TUTORIAL = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


def test_the_tutorial(tmp_path, monkeypatch):
    steps = _COMMAND.findall(TUTORIAL)
    assert len(steps) == TUTORIAL.count("\n$ ") > 10
    for command, expected in steps:
        script = f'chuviet() {{ "$PYTHON" -m chuviet "$@"; }}; set -o pipefail; {command}'
        result = subprocess.run(
            ["bash", "-c", script],
            cwd=tmp_path,
            env=os.environ | {"PYTHON": sys.executable},
            capture_output=True,
        )
        assert result.returncode == 0, result.stderr.decode()
        assert result.stdout.decode().split() == expected.split(), command

    monkeypatch.chdir(tmp_path)
    (session,) = re.findall(r"```pycon\n(.*?)```", TUTORIAL, re.DOTALL)
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(session, {}, "tutorial", None, 0)
    )
    assert result.attempted and not result.failed
