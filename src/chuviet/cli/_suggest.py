"""suggest."""

from pathlib import Path
from typing import Annotated

import typer

from chuviet._files import protect_inputs, read_blocks
from chuviet.cli._common import Json, to_json
from chuviet.cli._job import Job, line_command
from chuviet.cli._text import Fast, Model
from chuviet.cli._transform import by_line
from chuviet.errors import InputError
from chuviet.formats.documents._kinds import is_unread, named_format
from chuviet.formats.tables._kinds import named_kind
from chuviet.store._container import is_container
from chuviet.tasks._answers import suggest_answer
from chuviet.tasks.restorer import Keys
from chuviet.tasks.suggester import DEFAULT_COUNT, Suggester, read_blocked


@line_command
def suggest(
    job: Job,
    model: Model = None,
    fast: Fast = False,
    k: Annotated[int, typer.Option("-k", help="Give up to this many, between tabs.")] = DEFAULT_COUNT,
    complete: Annotated[bool, typer.Option("--complete", help="The last word is unfinished.")] = False,
    length: Annotated[int, typer.Option(help="Suggest words and phrases of up to this many syllables.")] = 1,
    keys: Annotated[
        Keys | None, typer.Option(case_sensitive=False, help="Words may be keystrokes: hoj or ho5.")
    ] = None,
    history: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Favour the words of this text, which you wrote. It repeats."),
    ] = None,
    allow_offensive: Annotated[
        bool, typer.Option("--allow-offensive", help="Also offer obscenities, insults and slurs.")
    ] = False,
    block: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Never offer these words or phrases, one a line. It repeats."),
    ] = None,
    json: Json = False,
) -> None:
    """Suggest what comes after each line, which may lack its diacritics.

    \b
    Example:
      chuviet suggest -k 3 "toi yeu viet"
      chuviet suggest --complete --keys telex --history letters.txt "toi di hoj"
    """
    protect_inputs(job.output, [model, *(history or ()), *(block or ())])
    blocked = [phrase for file in block or () for phrase in read_blocked(file)]
    suggester = Suggester(model, fast=fast, allow_offensive=allow_offensive, block=blocked)
    suggester.suggest("", k, length=length)  # checks the numbers before any input is read
    _learn(suggester, history or [])

    def answer(line: str) -> str:
        suggestions = suggester.suggest(line, k, complete=complete, length=length, keys=keys)
        if not json:
            return "\t".join(suggestion.text for suggestion in suggestions)
        return to_json(suggest_answer(line, suggestions))

    job.run(by_line(answer))


def _learn(suggester: Suggester, files: list[Path]) -> None:
    saved = [file for file in files if is_container(file)]
    if len(saved) > 1:
        raise InputError(f"--history takes one file of learned words, not both {saved[0]} and {saved[1]}")
    for file in saved:
        suggester.load(file)
    for file in files:
        # A chat's export would teach its tags, its keys and the other people's words.
        if named_format(file) not in (None, "markdown") or named_kind(file) or is_unread(file):
            raise InputError(f"{file}: --history takes plain text; save what the person wrote as .txt")
        for lines in () if file in saved else read_blocks(file, None):
            suggester.learn(lines.decode())
