"""segment, train segmenter and eval segment."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from chuviet._files import protect_inputs
from chuviet.cli._common import Encoding, Json, Threads, text_argument, to_json
from chuviet.cli._job import Job, line_command, listed_phrases
from chuviet.cli._transform import by_lines
from chuviet.errors import InputError
from chuviet.tasks._answers import segment_answer
from chuviet.tasks.segmenter import Segmenter
from chuviet.text import strip

Model = Annotated[Path | None, typer.Option(help="A segmenter from `chuviet train segmenter`.")]
Joiner = Annotated[str, typer.Option(help="What stands between the syllables of a word.")]
Separate = Annotated[
    bool, typer.Option("--separate", help="Also put a space between words and signs that touch.")
]
Words = Annotated[list[Path] | None, typer.Option(help="A UTF-8 file of words to keep whole, one a line.")]


@line_command
def segment(
    job: Job,
    model: Model = None,
    joiner: Joiner = "_",
    separate: Separate = False,
    words: Words = None,
    json: Json = False,
) -> None:
    """Join the syllables of each word, with or without marks, and change nothing else.

    \b
    Example:
      chuviet segment "ngư dân tỉnh Bình Định"
      chuviet segment --json -i news.txt -o words.jsonl
    """
    protect_inputs(job.output, [model, *(words or ())])
    if json and (separate or joiner != "_"):
        raise InputError("--json gives each word's offsets, so --joiner and --separate have no use")
    segmenter, joiner = Segmenter(model, words=listed_phrases(words)), text_argument(joiner).decode()
    segmenter.join("", joiner)  # checks it before any input is read

    def join(block: bytes) -> bytes:
        return segmenter._engine.join([block], joiner.encode(), separate)[0]

    def describe(lines: list[str]) -> list[str]:
        return [to_json(segment_answer(found.text, found)) for found in segmenter.segment(lines, threads=1)]

    job.run(by_lines(describe) if json else join, verbatim=not json, documents=False)


def train(
    corpus: Annotated[
        list[Path], typer.Argument(help="Files or folders: a segmented sentence a line, CoNLL-U or CoNLL.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model, for `chuviet segment --model`.")],
    base: Annotated[Path | None, typer.Option(help="Adapt this segmenter, not the bundled one.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Learn from this text alone.")] = False,
    joiner: Joiner = "_",
    epochs: Annotated[int | None, typer.Option(help="By default, fewer for more text.")] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Adapt the word segmenter to your own segmented text, or train a new one.

    \b
    Example:
      chuviet train segmenter segmented.txt -o segmenter.lm
    """
    from chuviet.cli.lm._build import check_output
    from chuviet.training.segmenter import train_segmenter

    sentences = train_segmenter(
        corpus, check_output(output, compact=True), base=base, full=full,
        joiner=text_argument(joiner).decode(), epochs=epochs, encoding=encoding, progress=True,
    )  # fmt: skip
    typer.echo(f"{output}: learned from {sentences:,} sentence{'s' * (sentences != 1)}", err=True)


def evaluate(
    gold: Annotated[Path, typer.Argument(help="A segmented sentence a line, CoNLL-U or CoNLL.")],
    segmented: Annotated[
        Path | None, typer.Argument(help="Any tool's output to score. Without it, GOLD is segmented again.")
    ] = None,
    model: Model = None,
    words: Words = None,
    joiner: Joiner = "_",
    separate: Separate = False,
    case: Annotated[
        Literal["upper", "lower"] | None, typer.Option(help="First give GOLD this letter case.")
    ] = None,
    bare: Annotated[bool, typer.Option("--strip", help="First remove GOLD's marks.")] = False,
    json: Json = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Word precision, recall and F1 of segmentation, by exact span.

    \b
    Example:
      chuviet eval segment gold.txt --strip --case lower
    """
    from chuviet.formats.entities._segmented import check_joined, line_of, read_segmented
    from chuviet.tasks.segmenter import evaluate_segmentation

    if segmented and (model or words or separate):
        raise InputError("a segmenter's options have no use when its output is given")
    joiner = text_argument(joiner).decode()

    def retyped(word: str) -> str:
        word = strip(word) if bare else word
        return word.upper() if case == "upper" else word.lower() if case else word

    sentences = [list(map(retyped, sentence)) for sentence in read_segmented(gold, joiner, encoding)]
    gold_lines = [line_of(sentence, joiner) for sentence in sentences]
    if sentences:
        check_joined(gold_lines, joiner, gold)
    found: list[str]
    if segmented:
        found = [line_of(sentence, joiner) for sentence in read_segmented(segmented, joiner, encoding)]
    else:
        texts = list(map(" ".join, sentences))
        found = Segmenter(model, words=listed_phrases(words)).join(
            texts, joiner, separate=separate, threads=threads
        )
    try:
        score = evaluate_segmentation(gold_lines, found, joiner=joiner)
    except InputError as error:
        raise InputError(f"{gold}{f' against {segmented}' if segmented else ''}: {error}") from None
    report = {
        "precision": round(score.precision, 2),
        "recall": round(score.recall, 2),
        "f1": round(score.f1, 2),
        "words": score.gold_words,
        "sentences": score.sentences,
        "altered_sentences": score.altered_sentences,
    }
    print(
        to_json(report)
        if json
        else "\n".join(f"{key.replace('_', ' '):20}{value}" for key, value in report.items())
    )
