"""The manual's examples give what they show."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", "docs/bat-dau.md", "docs/restoration.md", "docs/segmentation.md", "docs/entities.md"]
# The pages on the server, Spark and the tutorial are run by their own tests.
PYTHON_ONLY = ["docs/embeddings.md", "docs/entity-formats.md", "docs/from-underthesea.md", "docs/tables.md"]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [*PAGES, "docs/suggestion.md"])
def test_commands(run, page):
    examples = "".join(blocks(page, "console")).split("$ chuviet ")[1:]
    assert examples
    for example in examples:
        command, shown = example.split("\n", 1)
        assert run(*shlex.split(command)).stdout.decode() == shown


@pytest.mark.parametrize("page", PAGES + PYTHON_ONLY)
def test_python(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(blocks(page, "python"))
    assert "assert" in code
    exec(code, {})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_to_files_and_headings():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("src/chuviet/models/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([^) ]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {name}#{anchor}"
