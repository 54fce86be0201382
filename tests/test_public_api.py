"""Every command, flag, name, argument and route that the manual mentions, or a release's did, exists."""

import inspect
import re
from argparse import ArgumentParser
from functools import cache
from importlib import import_module
from unittest.mock import patch

import pytest
import typer

from chuviet.cli._app import build
from chuviet.cli.kenlm import PROGRAMS, program
from tests.manual import FENCE, MANUAL, ROOT, blocks_in, read

MODULES = ["chuviet", "chuviet.kenlm", "chuviet.lm", "chuviet.spark", "chuviet.text", "chuviet.training"]
PAGES = [
    *(page for page in MANUAL if page not in ("docs/architecture.md", "docs/contributing.md")),
    "recipes/README.md",
    "src/chuviet/formats/entities/README.md",
    "src/chuviet/lm/README.md",
    "src/chuviet/models/segmenter.md",
    "src/chuviet/models/tagger.md",
]
# A table's column under such a heading shows another tool's flags and names.
PEERS = ("KenLM", "underthesea or pyvi")
# A release's manual showed these, so they are promised although today's does not.
RELEASED = [
    *("chuviet --version --install-completion", "restore --input --output", "serve --port"),
    *("eval ner --strip --lower", "eval segment --strip --case"),
    *("train ner --no-characters", "train embeddings --segmented --width --window"),
    *("lm train --layers --bptt --patience --device", "lm generate --count --max-words", "on_epoch="),
    *("Model.order", "Model.path", "Model.full_scores", "Model.perplexity"),
    *("Model.BeginSentenceWrite", "Model.NullContextWrite", "Model.BaseScore", "Model.BaseFullScore"),
]
FLAG = re.compile(r"(?<!\S)(?:--[a-z][\w-]*|-[a-zA-Z](?!\S))")
CALL = re.compile(r"([A-Za-z_][\w.]*)\((.*)\)")
KEYWORD = re.compile(r"\b([a-z_]+)=")


def walk(name, command):
    yield name, command
    for word, child in getattr(command, "commands", {}).items():
        yield from walk(f"{name} {word}", child)


COMMANDS = dict(walk("chuviet", typer.main.get_command(build(""))))


def flags_of(command):
    if command.name in PROGRAMS:
        return set(program(command.name).parser()._option_string_actions)
    return {"--help", *(flag for option in command.params for flag in (*option.opts, *option.secondary_opts))}


def flags_in(file):
    return set(re.findall(r'"(--?[a-z][\w-]*)"', file.read_text("utf-8")))


@cache
def flags_of_script(file):
    if file.parent.name != "recipes":  # a benchmark imports its peers, which may not be installed
        return flags_in(file)
    with patch.object(ArgumentParser, "parse_args", autospec=True, side_effect=SystemExit) as parse:
        with pytest.raises(SystemExit):
            import_module(f"recipes.{file.stem}").main()
        return set(parse.call_args.args[0]._option_string_actions)


@cache
def any_flag():
    scripts = [*(ROOT / "recipes").glob("*.py"), *(ROOT / "benchmarks").glob("*.py")]
    return set().union(*map(flags_of, COMMANDS.values()), *map(flags_in, scripts))


@cache
def public():
    """What each way of writing a name may mean: `chuviet.Restorer.analyze`, `Restorer.analyze`, `analyze`."""
    meanings = {name: [import_module(name)] for name in MODULES}
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value = getattr(module, name)
            found = {f"{module.__name__}.{name}": value}
            if inspect.isclass(value):
                members = {*dir(value), *inspect.get_annotations(value)}
                found |= {f"{module.__name__}.{name}.{m}": getattr(value, m, None) for m in members}
            for path, meaning in found.items():
                parts = path.split(".")
                for start in range(len(parts) if parts[-1][0] != "_" else 0):
                    meanings.setdefault(".".join(parts[start:]), []).append(meaning)
    return meanings


def keywords_of(functions):
    keywords = set()
    for function in functions:
        function = function.__init__ if inspect.isclass(function) else function
        if inspect.isfunction(function) or inspect.ismethod(function):
            keywords |= set(inspect.signature(function).parameters)
    return keywords


@cache
def any_keyword():
    return keywords_of(meaning for meanings in public().values() for meaning in meanings)


@cache
def routes():
    from chuviet.integrations.server.app import create_app
    from chuviet.integrations.server.models import Models

    app = create_app(Models(), threads=1, max_body=1, max_file=1)
    paths = app.openapi()["paths"].items()
    return {f"GET {app.openapi_url}", *(f"{verb.upper()} {path}" for path, verbs in paths for verb in verbs)}


def mentions(text):
    """Each command of the page's blocks, run or not, and each code span of its prose."""
    for block in blocks_in(text):
        yield from (part for command, _ in block.commands() for part in command.split(" | "))
    heads = []
    for line in FENCE.sub("", text).splitlines():
        cells = [cell.strip() for cell in re.split(r"(?<!\\)\|", line)]
        heads = (heads or cells) if line.startswith("|") else []
        for place, cell in enumerate(cells if heads else [line]):
            if not heads or heads[place] not in PEERS:
                yield from re.findall(r"`([^`]+)`", cell)


def is_wrong_command(mention):
    words, flags = mention.partition(" #")[0].split(), set(FLAG.findall(mention))
    if words[:2] == ["python", "-m"]:
        script = ROOT / f"{words[2].replace('.', '/')}.py"
        return not script.exists() or not flags - {"-m"} <= flags_of_script(script)
    if FLAG.fullmatch(words[0]):
        return not flags <= any_flag()
    words = words if words[0] == "chuviet" else ["chuviet", *words]
    depth = max(size for size in (1, 2, 3) if " ".join(words[:size]) in COMMANDS)
    if depth == 1 and not mention.startswith("chuviet "):
        return False
    command, rest = COMMANDS[" ".join(words[:depth])], words[depth:]
    unknown_subcommand = hasattr(command, "commands") and rest and not FLAG.fullmatch(rest[0])
    return unknown_subcommand or not flags <= flags_of(command)


def is_wrong_name(mention):
    if re.match(r"(GET|POST) /", mention):
        return mention not in routes()
    if call := CALL.fullmatch(mention):
        name, keywords = call[1], set(KEYWORD.findall(call[2]))
        if name.partition(".")[0] not in public() and "." in name:  # a variable's, or another library's
            return False
        chained = ")." in call[2]
        return name not in public() or not keywords <= (
            any_keyword() if chained else keywords_of(public()[name])
        )
    if keyword := KEYWORD.match(mention):
        return keyword[1] not in any_keyword()
    is_name = re.fullmatch(r"(chuviet|[A-Z][a-z]\w+)(\.\w+)+|\w+(Error|Warning)", mention)
    return bool(is_name) and mention not in public() and mention != "TypeError"


def wrong_mentions(text):
    return [mention for mention in mentions(text) if is_wrong_command(mention) or is_wrong_name(mention)]


@pytest.mark.parametrize("page", PAGES)
def test_what_a_page_mentions_exists(page):
    assert wrong_mentions(read(page)) == []


def test_what_only_a_release_showed_still_exists():
    assert wrong_mentions(" ".join(f"`{mention}`" for mention in RELEASED)) == []


def test_a_wrong_mention_is_found():
    wrong = [
        *("--quick", "chuviet strip --fast", "lm score --nbest 2", "chuviet lm scores", "chuviet restor"),
        *("python -m recipes.restorer --fast", "POST /strip", "chuviet.Restorer.analyse", "analyse()"),
        *("Segmenter(fast=True)", "quick=True", "RestoreError"),
    ]
    assert wrong_mentions(" ".join(f"`{mention}`" for mention in [*wrong, "restore --fast"])) == wrong


@pytest.mark.parametrize("name", [name for name in COMMANDS if not hasattr(COMMANDS[name], "commands")])
def test_each_commands_help_has_an_example(name):
    assert name in COMMANDS[name].help.partition("Example:")[2]


def test_shell_completion(run):
    asked = {"_CHUVIET_COMPLETE": "complete_bash", "COMP_WORDS": "chuviet lm perp", "COMP_CWORD": "2"}
    assert run(env=asked).stdout.split() == [b"perplexity"]
    assert b"complete -o default" in run(env={"_CHUVIET_COMPLETE": "source_bash"}).stdout


def test_a_type_checker_does_not_take_a_columns_result_for_an_iterator(tmp_path):
    from mypy import api as mypy

    program = """
from collections.abc import Iterator
from typing import assert_type
import chuviet, polars as pl
column = pl.Series(["xin chao"])
assert_type(chuviet.restore(iter(["xin chao"])), Iterator[str])
"""
    calls = ["restore", "segment", "entities", "Restorer().restore", "Tagger().entities"]
    calls += ["Segmenter().segment", "Segmenter().join"]
    program += "".join(f"chuviet.{call}(column).null_count()\n" for call in calls)
    settings = tmp_path / "mypy.ini"  # reading these packages would take most of the time
    settings.write_text("[mypy]\n[mypy-torch.*,onnx.*,matplotlib.*,rich.*]\nfollow_imports = skip\n")
    report, errors, status = mypy.run([f"--config-file={settings}", f"--cache-dir={tmp_path}", "-c", program])
    assert status == 0, report + errors
