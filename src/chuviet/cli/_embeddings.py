"""train embeddings, and neighbours."""

import warnings
from pathlib import Path
from typing import Annotated, Literal

import typer

from chuviet._files import STDIN, check_output, protect_inputs
from chuviet.cli._common import Encoding, Input, Json, Output, Threads, to_json
from chuviet.cli._transform import by_line, transform
from chuviet.errors import ChuvietWarning, InputError
from chuviet.store._container import is_container
from chuviet.tasks.tagger import printable


def train(
    corpus: Annotated[list[Path], typer.Argument(help="Text: files, folders, or - for standard input.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="word2vec binary if it ends in .bin, and otherwise text.")
    ],
    method: Annotated[Literal["fasttext", "glove"], typer.Option(case_sensitive=False)] = "fasttext",
    width: Annotated[int, typer.Option(help="Numbers in a vector.")] = 100,
    window: Annotated[
        int | None, typer.Option(help="Words on each side. By default 5 for fastText and 10 for GloVe.")
    ] = None,
    min_count: Annotated[int, typer.Option(help="Rarer words get no vector.")] = 5,
    epochs: Annotated[int | None, typer.Option(help="By default 5 for fastText and 25 for GloVe.")] = None,
    segmented: Annotated[
        bool, typer.Option("--segmented", help="Do not segment: white space alone separates the words.")
    ] = False,
    lowercase: Annotated[bool, typer.Option("--lowercase", help="Put the words in lower case.")] = False,
    seed: Annotated[int, typer.Option(help="fastText repeats exactly only on one thread.")] = 0,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Train fastText or GloVe word vectors.

    \b
    Example:
      chuviet train embeddings news/ --method glove -o glove.bin
    """
    from chuviet.training.embeddings import train_embeddings

    vectors = train_embeddings(
        corpus, output, method=method, width=width, window=window, min_count=min_count, epochs=epochs,
        segmented=segmented, lowercase=lowercase, seed=seed,
        encoding=encoding, threads=threads, progress=True,
    )  # fmt: skip
    typer.echo(f"{output}: {len(vectors):,} words of width {width}", err=True)


def neighbours(
    path: Annotated[Path, typer.Argument(metavar="VECTORS", help="A word2vec, fastText .vec or GloVe file.")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[WORD]...", show_default=False)] = None,
    source: Input = None,
    output: Output = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many for each word.")] = 10,
    json: Json = False,
    save: Annotated[
        Path | None,
        typer.Option(help="Only convert: to binary for a .bin name, and otherwise to text."),
    ] = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Show the words whose vectors are nearest, or convert a file of vectors.

    \b
    Example:
      chuviet neighbours glove.bin "Hà Nội" công_ty
    """
    from chuviet.formats._word2vec import convert_vectors
    from chuviet.tasks.embeddings import WordVectors

    if save and (words or source or output or json):
        raise InputError("--save only converts the vectors; ask for neighbours in another command")
    if save == STDIN:
        raise InputError("vectors cannot go to standard output; name a file")
    protect_inputs(save or output, [path, source])
    if save:
        check_output(save, "model")
        if is_container(path):
            raise InputError(f"{path} is a chuviet model, not word vectors")
        convert_vectors(path, save, encoding)
        return
    vectors = WordVectors.load(path, encoding)

    def answer(line: str) -> str:
        word = " ".join(line.split())
        nearest = vectors.neighbours(word, k) if word in vectors else []
        if word and word not in vectors:
            warnings.warn(f"{word[:100]!r} has no vector", ChuvietWarning, stacklevel=1)
        if json:
            found = [{"text": text, "score": round(cosine, 4)} for text, cosine in nearest]
            return to_json({"text": line, "neighbours": found})
        # The file may be anyone's, and must not drive the terminal.
        return "\t".join(printable(text) for text, _ in nearest)

    transform(by_line(answer), words, source, output, encoding, 1)
