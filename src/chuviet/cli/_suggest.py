"""suggest."""

from typing import Annotated

import typer

from chuviet._files import protect_inputs
from chuviet.cli._common import Json, to_json
from chuviet.cli._job import Job, line_command
from chuviet.cli._text import Model
from chuviet.cli._transform import by_line
from chuviet.tasks._answers import suggest_answer
from chuviet.tasks.suggester import DEFAULT_COUNT, Suggester


@line_command
def suggest(
    job: Job,
    model: Model = None,
    k: Annotated[int, typer.Option("-k", help="Give up to this many, between tabs.")] = DEFAULT_COUNT,
    complete: Annotated[bool, typer.Option("--complete", help="The last word is unfinished.")] = False,
    length: Annotated[int, typer.Option(help="Suggest words and phrases of up to this many syllables.")] = 1,
    json: Json = False,
) -> None:
    """Suggest what comes after each line, which may lack its diacritics.

    \b
    Example:
      chuviet suggest -k 3 "toi yeu viet"
    """
    protect_inputs(job.output, [model])
    suggester = Suggester(model)
    suggester.suggest("", k, length=length)  # checks the numbers before any input is read

    def answer(line: str) -> str:
        suggestions = suggester.suggest(line, k, complete=complete, length=length)
        if not json:
            return "\t".join(suggestion.text for suggestion in suggestions)
        return to_json(suggest_answer(line, suggestions))

    job.run(by_line(answer))
