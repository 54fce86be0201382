"""What a release offered must keep working. `public_api.txt` only ever gains lines.

To add what is new: python -m tests.test_public_api
"""

import dataclasses
import inspect
from importlib import import_module
from pathlib import Path

import pytest
import typer
from mypy import api as mypy

from chuviet.cli._app import build

PINNED = Path(__file__).with_name("public_api.txt")
MODULES = ["chuviet", "chuviet.kenlm", "chuviet.lm", "chuviet.spark", "chuviet.text", "chuviet.training"]


def parameters(name, function):
    """A line for each, so that a new optional one changes no old line."""
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        position = "keyword" if parameter.kind is parameter.KEYWORD_ONLY else place
        default = "" if parameter.default is parameter.empty else f" = {parameter.default!r}"
        if parameter.name not in ("self", "cls"):
            yield f"{name}({position}: {parameter.name}{default})"


def members(name, value):
    yield name
    if inspect.isfunction(value) or inspect.ismethod(value):
        yield from parameters(name, value)
    elif inspect.isclass(value):
        if dataclasses.is_dataclass(value):
            yield from (f"{name}.{f.name}" for f in dataclasses.fields(value) if f.name[0] != "_")
        elif issubclass(value, tuple):
            yield f"{name} = ({', '.join(value._fields)})"
        elif inspect.isfunction(value.__init__):
            yield from parameters(name, value.__init__)
        for base in value.__mro__:
            for member in vars(base) if base.__module__.startswith("chuviet") else ():
                if member[0] != "_":
                    yield from members(f"{name}.{member}", getattr(value, member, None))


def commands(name="chuviet", command=None):
    command = command or typer.main.get_command(build(""))
    yield name, command
    for word, child in getattr(command, "commands", {}).items():
        yield from commands(f"{name} {word}", child)


def public_api():
    from chuviet.integrations.server.app import create_app
    from chuviet.integrations.server.models import Models

    for module in map(import_module, MODULES):
        for name in module.__all__:
            yield from members(f"{module.__name__}.{name}", getattr(module, name))
    for name, command in commands():
        yield f"$ {name}"
        yield from (f"$ {name} {flag}" for p in command.params for flag in (*p.opts, *p.secondary_opts))
    for path, methods in create_app(Models(), threads=1, max_body=1).openapi()["paths"].items():
        yield from (f"{method.upper()} {path}" for method in methods)


def test_the_public_api_is_the_pinned_one():
    pinned, offered = set(PINNED.read_text("utf-8").splitlines()), set(public_api())
    assert not pinned - offered, "this breaks programs written against a release"
    assert not offered - pinned, "pin these, or make them private"


@pytest.mark.parametrize("name", [name for name, command in commands() if not hasattr(command, "commands")])
def test_each_commands_help_has_an_example(name):
    assert name in dict(commands())[name].help.partition("Example:")[2]


def test_shell_completion(run):
    asked = {"_CHUVIET_COMPLETE": "complete_bash", "COMP_WORDS": "chuviet lm perp", "COMP_CWORD": "2"}
    assert run(env=asked).stdout.split() == [b"perplexity"]
    assert b"complete -o default" in run(env={"_CHUVIET_COMPLETE": "source_bash"}).stdout


def test_a_type_checker_does_not_take_a_columns_result_for_an_iterator(tmp_path):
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
    report, errors, status = mypy.run(["--config-file=", f"--cache-dir={tmp_path}", "-c", program])
    assert status == 0, report + errors


if __name__ == "__main__":
    old = PINNED.read_text("utf-8").splitlines() if PINNED.exists() else []
    PINNED.write_text("\n".join(sorted({*old, *public_api()})) + "\n", "utf-8")
