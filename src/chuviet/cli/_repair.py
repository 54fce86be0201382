"""repair."""

import os
from pathlib import Path
from typing import Annotated

import typer

from chuviet._files import protect_inputs
from chuviet.cli._common import Json, to_json
from chuviet.cli._job import Job, text_command
from chuviet.cli._transform import by_line, by_lines
from chuviet.tasks._answers import repair_answer
from chuviet.tasks._edits import Edit, apply_edits
from chuviet.tasks.repairer import KINDS, Repairer, read_words


@text_command
def repair(
    job: Job,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KINDS", help="Mend only these, between commas: chat, marks, spacing, encoding."
        ),
    ] = None,
    words: Annotated[
        list[Path] | None,
        typer.Option(help="A file of your short forms, as `sp = sản phẩm`, and of words never to touch."),
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(help="Leave less certain words as typed. A terminal highlights them.")
    ] = 0.0,
    model: Annotated[
        Path | None, typer.Option(help="A restorer or n-gram model to use instead of the bundled one.")
    ] = None,
    fast: Annotated[bool, typer.Option("--fast", help="Use the n-grams without the network.")] = False,
    json: Json = False,
) -> None:
    """Mend short forms, wrong or missing marks, spacing and old encodings.

    \b
    Example:
      chuviet repair "mk ko bít nữa"
      chuviet repair -i comments.csv -o clean.csv --column text
    """
    protect_inputs(job.output, [model, *(words or ())])
    listed = [pair for file in words or () for pair in read_words(file)]
    repairer = Repairer(model, only=only or KINDS, words=listed, min_confidence=min_confidence, fast=fast)

    def describe(lines: list[str]) -> list[str]:
        return [to_json(repair_answer(result)) for result in repairer._analyze_batch(lines)]

    def highlight(line: str) -> str:
        edits = (
            Edit(
                start,
                end,
                text if sure >= min_confidence else typer.style(line[start:end], "yellow", underline=True),
            )
            for start, end, text, _, sure in repairer._edits(line)
        )
        return apply_edits(line, edits)

    function = by_lines(describe) if json else repairer._repair_block
    if not json and min_confidence and job.on_terminal and not os.environ.get("NO_COLOR"):
        function = by_line(highlight)
    job.run(function, verbatim=not json, converts="encoding" in repairer._kinds)
