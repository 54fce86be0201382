"""restore, strip and normalize."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import typer

from chuviet import _native, text
from chuviet._files import STDIN, protect_inputs
from chuviet.cli._common import Json, to_json
from chuviet.cli._job import Job, listed_phrases, text_command
from chuviet.cli._process import say
from chuviet.cli._transform import by_line
from chuviet.errors import InputError
from chuviet.formats._file_job import Task
from chuviet.formats._old_text import FAMILIES, Conversion
from chuviet.search._lattice import Search
from chuviet.tasks._answers import restore_answer
from chuviet.tasks._edits import Edit, apply_edits
from chuviet.tasks.restorer import Answers, AnyField, Keys, Restoration, Restorer, restoring_task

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
    field: Annotated[
        AnyField | None,
        typer.Option(case_sensitive=False, help="What each line or cell is. A header may tell."),
    ] = None,
    together: Annotated[bool, typer.Option("--together", help="Read the columns as one text.")] = False,
    review: Annotated[
        Path | None, typer.Option(help="Also write what is doubtful to this .xlsx or .csv, to be corrected.")
    ] = None,
    memory: Annotated[
        list[Path] | None,
        typer.Option(help="A corrected review, or your own table. It repeats."),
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
      chuviet restore -i orders.xlsx -o restored.xlsx --column name --column address --review review.xlsx
    """
    protect_inputs(job.output, [model, *(phrases or ())])
    if min_confidence and nbest > 1 and not json:
        raise InputError("--min-confidence does not apply to alternatives; --json gives both")
    plain = not json and nbest == 1
    if review and not plain:
        raise InputError("--review does not go with --json or --nbest; leave out one of them")
    restorer = Restorer(
        model, fast=fast, search=search, beam=beam,
        phrases=listed_phrases(phrases), memory=memory or (), field=None if field == "text" else field,
        keys=keys, min_confidence=min_confidence,
    )  # fmt: skip
    restorer.analyze("", nbest=nbest)  # checks the number before any input is read

    def describe(result: Restoration) -> str:
        if json:
            return to_json(restore_answer(result))
        if "\t" in result.text:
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

    task = restoring_task(
        restorer,
        None if job.texts else job.source or STDIN,
        job.output,
        headers=field != "text",
        together=together,
        review=review,
        keeps_input=bool(job.into),
        answers=None if plain else Answers(describe, nbest),
        tell=(lambda message: say(f"chuviet: {message}")) if sys.stderr.isatty() else None,
        threads=job.threads,
    )
    if not plain:
        function = by_line(lambda line: describe(restorer.analyze(line, nbest=nbest)))
        task = task._replace(function=function, verbatim=False, documents=False)
    elif min_confidence and job.on_terminal and not os.environ.get("NO_COLOR"):
        task = task._replace(function=by_line(highlight))
    job.run_task(task)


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
    legacy: Annotated[
        Literal["tcvn3", "vni", "viqr"] | None,
        typer.Option(
            case_sensitive=False, help="First convert from .VnTime or VNI-Times fonts, or from VIQR."
        ),
    ] = None,
    model: _UnusedModel = None,
) -> None:
    """Give text one Unicode form, one tone placement, and its own letters for look-alikes.

    \b
    Example:
      chuviet normalize --tones modern "Khánh Hòa"
      chuviet normalize --legacy tcvn3 -i old.txt -o new.txt
    """
    convert: Callable[[str], str] = str
    if legacy:
        from chuviet.text._old_fonts import OldFontReader

        # The reader needs the lines in order. A font's bytes are a code page, which gives way to UTF-8.
        encoding = "cp1252" if job.encoding == "utf-8" else job.encoding
        convert, job = OldFontReader(legacy).convert, job._replace(encoding=encoding, threads=1)

    def rest(converted: str) -> str:
        return text.normalize(converted, form=form, tones=tones)

    def apply(block: bytes) -> bytes:
        if legacy and block.count(0) > max(2, len(block) // 3):  # a code page takes any bytes
            raise InputError("this is UTF-16, not a font's bytes; pass --encoding utf-16")
        return rest(convert(block.decode())).encode()

    conversion = Conversion(FAMILIES[legacy], rest) if legacy in FAMILIES else None
    job.run_task(Task(apply, converts=bool(conversion), conversion=conversion))
