"""Check an installed wheel: each bundled task, by command and in Python, with no extra and no checkout.

Run it with the Python that has the wheel: python tests/installed.py
"""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from importlib.metadata import version
from pathlib import Path

import chuviet

PACKAGE = Path(chuviet.__file__).parent
COMMAND = Path(sysconfig.get_path("scripts")) / "chuviet"


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], check=True, stdout=subprocess.PIPE).stdout.decode().strip()


def check():
    assert PACKAGE.is_relative_to(sysconfig.get_path("platlib")), f"{PACKAGE} is not an installed copy"
    for name in ("py.typed", "_native.pyi", "integrations/server/page/index.html", "models/README.md"):
        assert (PACKAGE / name).is_file(), name
    assert run("--version") == f"chuviet {version('chuviet')}"

    text = "toi yeu viet nam"
    assert (
        run("restore", text) == run("restore", "--fast", text) == chuviet.restore(text) == "tôi yêu việt nam"
    )
    assert run("suggest", "-k", "1", "toi yeu viet") == chuviet.suggest("toi yeu viet")[0].text == "nam"
    assert run("segment", text) == str(chuviet.segment(text)) == "toi yeu viet_nam"
    assert run("ner", text) == str(chuviet.entities(text)) == "toi yeu [LOC viet nam]"

    Path("text.txt").write_text("the cat sat\nthe cat ran\n")
    run("lm", "train", "text.txt", "--order", "2", "--smoothing", "witten-bell", "-o", "text.lm")
    assert json.loads(run("lm", "perplexity", "text.lm", "text.txt", "--json"))["oov"] == 0

    serving = subprocess.run([COMMAND, "serve"], stderr=subprocess.PIPE, timeout=60)
    assert serving.returncode and b"[serve]" in serving.stderr, "a missing extra must be named"
    assert "torch" not in sys.modules


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        check()
        os.chdir(PACKAGE)
    print(f"{PACKAGE}: every bundled task works")
