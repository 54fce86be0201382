"""restore, strip and normalize."""

import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from chuviet import _native, text
from chuviet._files import protect_inputs
from chuviet.cli._common import Json, to_json
from chuviet.cli._job import Job, listed_phrases, text_command
from chuviet.cli._transform import by_line
from chuviet.errors import InputError
from chuviet.search._lattice import Search
from chuviet.tasks._answers import restore_answer
from chuviet.tasks._edits import Edit, apply_edits
from chuviet.tasks.restorer import Keys, Restorer

Model = Annotated[
    Path | None,
    typer.Option(help="A restorer, language model or counts file to use instead of the bundled model."),
]
Fast = Annotated[bool, typer.Option("--fast", help="Use the n-grams without the network.")]
SearchOption = Annotated[Search, typer.Option(help="viterbi is exact, and slower.")]
Beam = Annotated[int | None, typer.Option(help="Keep exactly this many states at each syllable.")]
# Scripts may pass the same options to every text command.
_UnusedModel = Annotated[Path | None, typer.Option("--model", hidden=True)]


@text_command
def restore(
    job: Job,
    model: Model = None,
    fast: Fast = False,
    search: SearchOption = "beam",
    beam: Beam = None,
    nbest: Annotated[int, typer.Option(help="Give up to this many readings of each line, between tabs.")] = 1,
    phrases: Annotated[
        list[Path] | None, typer.Option(help="A UTF-8 file of spellings that always win, a phrase a line.")
    ] = None,
    keys: Annotated[
        Keys | None, typer.Option(case_sensitive=False, help="First decode keystrokes: vieetj or vie65t.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(help="Leave less certain syllables as typed. A terminal highlights them.")
    ] = 0.0,
    json: Json = False,
) -> None:
    """Put diacritics back, and change nothing else.

    \b
    Example:
      chuviet restore "toi yeu viet nam"
      chuviet restore -i report.docx -o restored.docx
      chuviet restore -i notes/ -o restored/
      chuviet restore -i orders.xlsx -o restored.xlsx --column address
    """
    protect_inputs(job.output, [model, *(phrases or ())])
    if min_confidence and nbest > 1 and not json:
        raise InputError("--min-confidence does not apply to alternatives; --json gives both")
    restorer = Restorer(
        model, fast=fast, search=search, beam=beam,
        phrases=listed_phrases(phrases), keys=keys, min_confidence=min_confidence,
    )  # fmt: skip
    restorer.analyze("", nbest=nbest)  # checks the number before any input is read

    def describe(line: str) -> str:
        result = restorer.analyze(line, nbest=nbest)
        if json:
            return to_json(restore_answer(result))
        if "\t" in line:
            raise InputError("a line holds a tab, which also separates the readings; add --json")
        return "\t".join(alternative.text for alternative in result.alternatives)

    def highlight(line: str) -> str:
        edits = (
            Edit(
                start,
                end,
                word if confidence >= min_confidence else typer.style(word, "yellow", underline=True),
            )
            for word, start, end, confidence in restorer.analyze(line).syllables
        )
        return apply_edits(line, edits)

    plain = not json and nbest == 1
    function = restorer._restore_block if plain else by_line(describe)
    on_terminal = job.on_terminal
    if plain and min_confidence and on_terminal and not os.environ.get("NO_COLOR"):
        function = by_line(highlight)
    job.run(function, verbatim=plain)


@text_command
def strip(
    job: Job,
    model: _UnusedModel = None,
) -> None:
    """Remove Vietnamese diacritics, and change nothing else.

    \b
    Example:
      chuviet strip "Đường Trần Hưng Đạo"
    """
    job.run(_native.strip, verbatim=True)


@text_command
def normalize(
    job: Job,
    form: Annotated[Literal["NFC", "NFD"], typer.Option(case_sensitive=False, help="Unicode form.")] = "NFC",
    tones: Annotated[Literal["traditional", "modern"], typer.Option(help="hòa, or hoà.")] = "traditional",
    model: _UnusedModel = None,
) -> None:
    """Give text one Unicode form, one tone placement, and Đ for its look-alike Ð.

    \b
    Example:
      chuviet normalize --tones modern "Khánh Hòa"
    """

    def apply(block: bytes) -> bytes:
        return text.normalize(block.decode(), form=form, tones=tones).encode()

    job.run(apply, verbatim=True)
