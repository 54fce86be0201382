"""train: make a task's model from your own text."""

from pathlib import Path
from typing import Annotated

import typer

from chuviet.cli import _embeddings, _ner, _segment
from chuviet.cli._common import Encoding, Threads, new_group

app = new_group("Make a model from your own text.")


@app.callback()
def group() -> None:
    pass


@app.command()
def restorer(
    corpus: Annotated[
        list[Path], typer.Argument(help="Accented text: files, folders, or - for standard input.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The model, for `chuviet restore --model`.")],
    base: Annotated[Path | None, typer.Option(help="Adapt this restorer, not the bundled one.")] = None,
    full: Annotated[bool, typer.Option("--full", help="Train on this text alone, from nothing.")] = False,
    fast: Annotated[bool, typer.Option("--fast", help="Leave the network out.")] = False,
    weight: Annotated[
        float | None, typer.Option(help="Your text's share when adapting. By default, tuned on a part of it.")
    ] = None,
    minutes: Annotated[float | None, typer.Option(help="Finish a new network in this time.")] = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Adapt the bundled restorer to your text in seconds, or train a new one.

    \b
    Example:
      chuviet train restorer my-text.txt -o mine.lm
    """
    from chuviet.cli.lm._build import check_output
    from chuviet.training.restorer import train_restorer

    check_output(output, compact=True)
    result = train_restorer(
        corpus, output, base=base, full=full, fast=fast, weight=weight, minutes=minutes,
        encoding=encoding, threads=threads, progress=True,
    )  # fmt: skip
    share = "" if full else f", with weight {result.weight:.2f}"
    skipped = (
        f"; {result.skipped_sentences:,} that lack marks were left out" if result.skipped_sentences else ""
    )
    typer.echo(f"{output}: learned from {result.sentences:,} distinct sentences{share}{skipped}", err=True)


app.command("segmenter")(_segment.train)
app.command("embeddings")(_embeddings.train)
app.command("ner")(_ner.train)
