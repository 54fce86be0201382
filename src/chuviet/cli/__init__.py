"""The `chuviet` command. Each group of commands is imported only when it is used."""

import gc
import os
import signal
import sys
import warnings
from importlib import import_module
from typing import Annotated, NoReturn

import typer

import chuviet
from chuviet.errors import ChuvietError

_GROUPS = {"lm": "chuviet.cli._lm", "eval": "chuviet.cli._eval", "train": "chuviet.cli._train"}
_COMMANDS = {
    "restore": "_text",
    "strip": "_text",
    "normalize": "_text",
    "suggest": "_suggest",
    "segment": "_segment",
    "ner": "_ner",
    "convert": "_convert",
    "neighbours": "_embeddings",
    "serve": "_serve",
}


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"chuviet {chuviet.__version__}")
        raise typer.Exit


def _build(first_argument: str) -> typer.Typer:
    from chuviet.cli._common import new_group

    everything = first_argument not in (*_GROUPS, *_COMMANDS)
    app = new_group(
        "Vietnamese as people really type it: its diacritics, words and names, and language models.",
        completion=everything,
    )

    @app.callback()
    def options(
        version: Annotated[
            bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
        ] = False,
    ) -> None:
        pass

    for name, module in _COMMANDS.items():
        if everything or first_argument == name:
            app.command(name)(getattr(import_module(f"chuviet.cli.{module}"), name))
    for name, module in _GROUPS.items():
        if everything or first_argument == name:
            app.add_typer(import_module(module).app, name=name)
    return app


def _fail(message: object) -> NoReturn:
    print(f"chuviet: error: {message}", file=sys.stderr)
    sys.exit(1)


def _show_warning(message: Warning | str, *details: object) -> None:
    print(f"chuviet: warning: {message}", file=sys.stderr)


def _stop(number: int, frame: object) -> NoReturn:
    sys.exit(128 + number)  # by an exception, so that unfinished files are removed


def main() -> None:
    from chuviet.cli._common import join_lists

    arguments = join_lists(sys.argv[1:])
    warnings.showwarning = _show_warning  # type: ignore[assignment]
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # a closed pipe ends us quietly, like any filter
    signal.signal(signal.SIGTERM, _stop)
    if sys.stdout is None:
        _fail("standard output is closed")
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        try:
            app = _build(arguments[0] if arguments else "")
            gc.freeze()  # what the imports made lives to the end, so collecting it only costs time
            app(arguments, prog_name="chuviet")
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(130)
    except ChuvietError as error:
        _fail(error)
    except MemoryError:
        _fail("out of memory; `lm train --memory` can cap what training uses")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would retry a failed write
        _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
