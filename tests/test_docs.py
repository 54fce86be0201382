"""The manual is the promise: every example on its pages runs, and gives what it shows."""

import re
import sys

import pytest

from tests.manual import MANUAL, ROOT, read, run_examples
from tests.manual_files import write_files

SERVER, TUTORIAL = "docs/server.md", "docs/tutorial.md"


@pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")  # that the sample files are tiny
@pytest.mark.parametrize("page", [page for page in MANUAL if page != SERVER])
def test_the_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "kenlm", None)  # so that a page's replacement of it is undone
    if page != TUTORIAL:  # which makes its own
        write_files(tmp_path, read(page))
    run_examples(read(page))


def test_the_servers_examples(monkeypatch):
    from chuviet.integrations.server.models import Models
    from tests.integrations.server.serving import serving

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(Models()) as address:
        run_examples(read(SERVER).replace("http://127.0.0.1:8000", address.rstrip("/")))


@pytest.mark.parametrize(
    "example",
    [
        '```console\n$ chuviet strip "phở"\nphở\n```',
        "```sh\nfalse\n```",
        "```pycon\n>>> 1 + 1\n3\n```",
        "```shell\ntrue\n```",
    ],
)
def test_a_wrong_example_fails(example):
    with pytest.raises(AssertionError):
        run_examples(example)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_links_lead_to_files_and_headings():
    beside_code = [page for folder in ("src", "native", "recipes") for page in (ROOT / folder).rglob("*.md")]
    for page in [*(ROOT / page for page in MANUAL), *beside_code]:
        for name, anchor in re.findall(r"\]\((?!http)([^)# ]*)#?([^) ]*)\)(?!`)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.exists(), f"{page}: {name}"
            assert not anchor or anchor in anchors(target), f"{page}: {name}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page for page in MANUAL[1:] if f"]({page})" not in read("README.md")] == []
