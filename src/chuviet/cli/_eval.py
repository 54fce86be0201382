"""eval: measure a task against gold text."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from chuviet._extras import require
from chuviet._files import read_lines
from chuviet._unicode import normal_form
from chuviet.cli import _eval_ner, _segment
from chuviet.cli._common import Encoding, Json, Threads, aligned, new_group, to_json
from chuviet.cli._text import Beam, Fast, Model, SearchOption
from chuviet.errors import InputError
from chuviet.tasks.repairer import KINDS, Repairer, evaluate_repair, read_words
from chuviet.tasks.restorer import Restorer, check_scorable, evaluate_restoration
from chuviet.text import normalize, strip

app = new_group("Measure accuracy against gold text.")


@app.callback()
def group() -> None:
    pass


@app.command()
def restore(
    gold: Annotated[Path, typer.Argument(help="Accented text, a sentence a line.")],
    restored: Annotated[
        Path | None,
        typer.Argument(help="Any tool's output to score. Without it, GOLD is stripped and restored."),
    ] = None,
    model: Model = None,
    fast: Fast = False,
    search: SearchOption = "beam",
    beam: Beam = None,
    confusions: Annotated[int, typer.Option(min=0, help="How many of the commonest to list.")] = 10,
    bleu: Annotated[bool, typer.Option("--bleu", help="Add BLEU, from sacreBLEU.")] = False,
    json: Json = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Syllable and sentence accuracy of diacritic restoration, and the commonest confusions.

    \b
    Example:
      chuviet eval restore accented.txt
    """
    if restored and (model or fast or beam or search != "beam"):
        raise InputError("a restorer's options have no use when its output is given")
    metric = require("sacrebleu", "bleu").BLEU(force=True) if bleu else None
    expected = list(read_lines(gold, encoding))
    if restored:
        found = list(read_lines(restored, encoding))
    else:
        bare = [strip(normal_form("NFC", line)) for line in expected]
        found = Restorer(model, fast=fast, search=search, beam=beam).restore(bare, threads=threads)
    try:
        score = evaluate_restoration(expected, found)
        check_scorable(expected, found, score)
    except InputError as error:
        raise InputError(f"{gold}{f' against {restored}' if restored else ''}: {error}") from None

    report: dict[str, Any] = {
        "syllable_accuracy": round(score.syllable_accuracy, 2),
        "sentence_accuracy": round(score.sentence_accuracy, 2),
        "syllables": score.syllables,
        "sentences": score.sentences,
        "lines_altered_beyond_marks": score.altered_sentences,
    }
    if metric:
        result = metric.corpus_score(list(map(normalize, found)), [list(map(normalize, expected))])
        report |= {"bleu": round(result.score, 2), "bleu_signature": str(metric.get_signature())}
    commonest = [(want, got, times) for (want, got), times in score.confusions.most_common(confusions)]
    if json:
        listed = [{"expected": want, "found": got, "count": times} for want, got, times in commonest]
        print(to_json(report | {"confusions": listed}))
        return
    _print_figures(report)
    if commonest:
        print("", *aligned([("expected", "found", "count"), *commonest]), sep="\n")


@app.command()
def repair(
    typed: Annotated[Path, typer.Argument(help="The text as it was typed.")],
    gold: Annotated[Path, typer.Argument(help="The same lines in standard Vietnamese.")],
    repaired: Annotated[
        Path | None, typer.Argument(help="Any tool's output to score. Without it, TYPED is repaired.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="KINDS", help="Mend only these, between commas.")
    ] = None,
    words: Annotated[
        list[Path] | None, typer.Option(help="Your short forms, and words never to touch.")
    ] = None,
    min_confidence: Annotated[float, typer.Option(help="Leave less certain words as typed.")] = 0.0,
    model: Annotated[Path | None, typer.Option(help="A restorer or n-gram model of your own.")] = None,
    fast: Fast = False,
    json: Json = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """The share of errors that a repair removes, and the precision and recall of its edits.

    \b
    Example:
      chuviet eval repair typed.txt gold.txt
    """
    if repaired and (only or words or min_confidence or model or fast):
        raise InputError("a repairer's options have no use when its output is given")
    given, expected = list(read_lines(typed, encoding)), list(read_lines(gold, encoding))
    found: list[str] | Repairer
    if repaired:
        found = list(read_lines(repaired, encoding))
    else:
        listed = [pair for file in words or () for pair in read_words(file)]
        found = Repairer(model, only=only or KINDS, words=listed, min_confidence=min_confidence, fast=fast)
    try:
        score = evaluate_repair(given, expected, found, threads=threads)
    except InputError as error:
        raise InputError(f"{', '.join(map(str, filter(None, (typed, gold, repaired))))}: {error}") from None
    rates = {"error_reduction": score.error_reduction, "precision": score.precision, "recall": score.recall}
    report = {name: round(rate, 2) for name, rate in rates.items()} | asdict(score)
    if json:
        print(to_json(report))
    else:
        _print_figures(report)


def _print_figures(report: dict[str, Any]) -> None:
    for key, value in report.items():
        print(f"{key.replace('_', ' '):28}{value}")


app.command("segment")(_segment.evaluate)
app.command("ner")(_eval_ner.evaluate)
